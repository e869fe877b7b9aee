package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.client.JobFilter;
import dev.candor.client.Listing;
import dev.candor.client.ReportFilter;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Page;
import dev.candor.model.api.RoutingView;
import dev.candor.model.api.UsageView;
import dev.candor.model.job.JobState;
import dev.candor.model.window.WindowView;
import dev.candor.server.Server;
import dev.candor.server.StartFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The commands through a router, and its choice of a cluster. */
class RouterTest extends Federated {
  @Test
  void aJobIsRunReadAndChangedUnderItsFederalId() {
    Result run = cli.run("run", "--cluster", "west", "--", "sh", "-c", "echo $CANDOR_JOB; exit 3");
    assertThat(run.code()).isEqualTo(3);
    assertThat(run.out()).matches("west-\\d+\n");
    assertThat(candor("logs -f " + run.out().strip())).isEqualTo(run.out().strip());
    assertThat(candor("logs east-1")).isEqualTo("older");
    assertThat(candor("status 1 --cluster east")).contains("east-1 (older)");
    assertThat(refused("status 1")).contains("as in east-1");
    assertThat(one.send("HEAD", "/v1/jobs/east-1", "").status()).isEqualTo(200);
    assertThat(one.send("HEAD", "/v1/jobs/west-999", "").status()).isEqualTo(404);
    assertThat(refused("status west-999")).contains("there is no job west-999");
    assertThat(one.send("GET", "/v1/jobs/west-999", "").json().path("job").asString())
        .isEqualTo("west-999");

    String holder = candor("submit --cluster east --cpu 1 --time-limit 1h -- sleep 600");
    String waiter = candor("submit --cluster east --cpu 2 -- true");
    assertThat(candor("why " + waiter))
        .contains("job " + holder + " (sleep)", "asked for cluster east");
    // On a busy machine, the time for proving remedies can run out.
    await("a remedy", () -> candor("why " + waiter).contains("update " + waiter + " --cpu 1"));
    assertThat(candor("hold " + waiter)).contains("held");
    assertThat(candor("release " + waiter)).contains("resources");
    await("its use", () -> cli.run("update", waiter, "--remedy", "1").code() == 0);
    assertThat(candor("wait " + waiter)).contains("succeeded");
    assertThat(candor("cancel " + holder)).contains(holder);
  }

  @Test
  void aCallersUserAndRoleCarryThrough() {
    String ann = candor("token create --user änn").lines().findFirst().orElseThrow();
    Cli asAnn = cli.with("CANDOR_TOKEN", ann).with("CANDOR_SERVER", two.address().toString());
    String hers = asAnn.out("submit", "--gpu", "1", "--", "true").strip();
    String admins = candor("submit --gpu 1 -- secret");
    assertThat(client.job(hers).value().user()).isEqualTo("änn");
    assertThat(asAnn.run("cancel", admins).err()).contains("admins may cancel job " + admins);
    assertThat(asAnn.out("status", admins, "--json")).doesNotContain("[\"secret\"]");
    assertThat(asAnn.run("clusters", "drain", "east").err()).contains("role admin");
    assertThat(
            new Http(one.address(), ann)
                .send("POST", "/v1/jobs/" + admins + "/cancel", "", "Candor-Role", "admin")
                .status())
        .isEqualTo(403);
    assertThat(east.http(ann).get("/v1/jobs").status()).isEqualTo(401);
    assertThat(refused("token create --user n --role agent")).contains("make its token there");
    candor("token revoke " + client.tokens().all().value().items().getLast().id());
    assertThat(asAnn.run("jobs").err()).contains("does not know the token");
    assertThat(folder.resolve("two/admin.token")).doesNotExist();
  }

  @Test
  void listsAreMergedAndPagedAndReportsAddUp() {
    for (String cluster : List.of("east", "west")) {
      String guest =
          candor(
              "submit --cluster %s --count %s --grace 0s -- sleep 600"
                  .formatted(cluster, cluster.equals("east") ? 2 : 4));
      awaitState(guest, JobState.RUNNING);
      candor("submit --cluster %s --priority 1 --cpu 2 -- true".formatted(cluster));
    }
    await(
        "the receipts",
        () -> client.preemptions(ReportFilter.ALL).all().value().items().size() == 4);
    tidy();
    List<JobView> jobs = paged(client.jobs(JobFilter.ALL), 3);
    assertThat(jobs)
        .hasSize(east.jobs().size() + west.jobs().size())
        .isSortedAccordingTo(Comparator.comparing(JobView::submittedAt).reversed())
        .extracting(JobView::id)
        .doesNotHaveDuplicates();
    assertThat(paged(client.preemptions(ReportFilter.ALL), 1))
        .hasSize(4)
        .doesNotHaveDuplicates()
        .allMatch(receipt -> receipt.forJob().startsWith(receipt.job().substring(0, 5)));
    assertThat(paged(client.nodes(), 1))
        .extracting(NodeView::cluster, NodeView::name)
        .containsExactly(tuple("east", "n1"), tuple("west", "n1"));
    assertThat(paged(client.queues(), 3)).hasSize(4);
    assertThat(
            client.preemptionTotals(ReportFilter.ALL).value().lostByQueue().getFirst().attempts())
        .isEqualTo(4);
    UsageView.Total eastern = east.client().usage(ReportFilter.ALL).value().all();
    UsageView.Total western = west.client().usage(ReportFilter.ALL).value().all();
    UsageView.Total sum = client.usage(ReportFilter.ALL).value().all();
    assertThat(sum.asked()).isEqualTo(eastern.asked().plus(western.asked()));
    assertThat(sum.advice()).contains("of the waiting");
    assertThat(one.get("/v1/jobs?cursor=x").text()).contains("is not a cursor of this list");
    assertThat(one.get("/v1/jobs?state=x").status()).isEqualTo(400);
  }

  private static <T> List<T> paged(Listing<T> listing, int limit) {
    List<T> all = new ArrayList<>();
    String cursor = null;
    do {
      Page<T> page = listing.page(limit, cursor).value();
      all.addAll(page.items());
      cursor = page.next();
    } while (cursor != null);
    return all;
  }

  @Test
  void whatBelongsToOneClusterAsksForItsName() {
    assertThat(refused("drain n1"))
        .contains(
            "several clusters have a node named \"n1\"; choose one of east, west with --cluster");
    assertThat(refused("drain n2")).contains("no cluster has a node");
    assertThat(candor("drain n1 --cluster west")).contains("draining");
    assertThat(candor("submit -- true")).startsWith("east-");
    assertThat(candor("resume n1 --cluster west")).contains("is up");
    assertThat(refused("remove n1 --cluster west")).contains("n1");
    assertThat(refused("config show")).contains("--cluster");
    assertThat(candor("config show --cluster east")).isEqualTo(Site.CONFIG);
    assertThat(cli.reading(Site.CONFIG).out("config", "apply", "-", "--cluster", "west"))
        .contains("version 1");
    assertThat(refused("replay")).contains("--cluster");
    candor("replay --cluster east");
    assertThat(refused("nodes --cluster est")).contains("did you mean \"east\"");
  }

  @Test
  void theSoonestStartWinsAndWhySaysSo() {
    candor("submit --cluster east --cpu 2 --time-limit 1h -- sleep 600");
    candor("submit --cluster west --cpu 3 --time-limit 9h -- sleep 600");
    assertThat(candor("submit --dry-run -- true"))
        .contains("it would go to cluster west (soonest_start)");

    String job = candor("submit -- sleep 600");
    RoutingView routing = client.why(job).value().routing();
    assertThat(routing.message()).isEqualTo("its forecast of the start was the soonest");
    assertThat(routing.candidates())
        .extracting(RoutingView.Candidate::cluster)
        .containsExactly("west", "east");
    assertThat(routing.candidates().getLast().startInSeconds()).isPositive();
    assertThat(candor("why " + job))
        .contains("to west (soonest_start)", "would start it at once", "would start it in");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "soonest_start",
        "weighted east=1000 west=1",
        "priority east west",
        "least_loaded",
        "hash east=1000 west=1"
      })
  void noPolicySendsAJobWhereItCanNeverRun(String policy) {
    candor("policy set " + policy);
    candor("submit --cluster west --cpu 4 -- sleep 600");
    if (!policy.startsWith("hash") && !policy.startsWith("weighted")) {
      assertThat(candor("submit -- true")).startsWith("east-");
    }
    assertThat(candor("submit --resource licence=1 -- true")).startsWith("west-");
    assertThat(candor("submit --cpu 3 -- true")).startsWith("west-");
  }

  @Test
  void aJobThatOnlyAClosedClusterCouldRunIsRefused() {
    candor("policy set priority east --queue lab");
    assertThat(refused("submit -q lab --cpu 3 -- true"))
        .contains("east could not run it", "west is not in the policy for queue lab");
    candor("clusters drain west");
    assertThat(refused("submit --cpu 3 -- true")).contains("west is draining");
    assertThat(cli.run("submit", "--cpu", "9", "--", "true").err())
        .contains("warning", "can never start");
    List<String> homes = sql("SELECT ticket FROM homes");
    candor("clusters drain east");
    assertThat(refused("submit -- true"))
        .contains("nothing was submitted: east is draining; west is draining");
    assertThat(sql("SELECT ticket FROM homes")).hasSameSizeAs(homes);
  }

  @Test
  void jobsThatDependOnEachOtherShareAHome() {
    candor("policy set priority east west");
    List<String> file =
        cli.reading(
                "jobs: [{name: a-1, command: 'true'}, {command: 'true', after: a-1, resources: {licence: 1}}]")
            .out("submit", "-")
            .lines()
            .toList();
    String later = candor("submit --after " + file.getLast() + " -- true");
    assertThat(List.of(file.getFirst(), file.getLast(), later))
        .allMatch(id -> id.startsWith("west-"));
    assertThat(client.job(later).value().after()).containsExactly(file.getLast());
    candor("wait " + later);
    assertThat(refused("submit --after east-1 --after " + later + " -- true"))
        .contains("share a cluster");
    assertThat(refused("submit --after east-1 --cpu 3 -- true"))
        .contains("west is ruled out, since it depends on job east-1");
    assertThat(refused("submit --after west-999 -- true")).contains("there is no job west-999");
    assertThat(cli.reading("command: x\nqueue: lap").run("submit", "-").err())
        .startsWith("<stdin>:2: queue: no queue is named \"lap\"");
  }

  @Test
  void aPolicyThatIsRefusedChangesNothing() {
    candor("policy set weighted east=3 west=1 --queue lab");
    String before = candor("policy show");
    assertThat(before).contains("*\tsoonest_start\t*", "lab\tweighted\teast=3 west=1");
    assertThat(refused("policy set weighted east=1 wset=2 --queue lab"))
        .contains("no cluster is named \"wset\"; did you mean \"west\"?");
    assertThat(refused("policy set weighted east=0 --queue lab")).contains("from 1 to");
    assertThat(refused("policy set priority --queue lab")).contains("needs a list of clusters");
    assertThat(refused("policy set priority east=2")).contains("take weights");
    assertThat(candor("policy show")).isEqualTo(before);
    candor("policy remove --queue lab");
    assertThat(refused("policy remove --queue lab")).contains("no policy is set");
  }

  @Test
  void aNameBelongsToOneClusterForEver() {
    String members =
        "SELECT concat(name, identity, address, credential) FROM members ORDER BY name";
    List<String> before = sql(members);
    assertThatThrownBy(
            () ->
                Server.start(
                    Site.options(folder.resolve("other"), 0, null),
                    ClusterMembership.joining(address, "east", null)))
        .isInstanceOf(StartFailure.class)
        .hasMessageContaining("the name east belongs to another cluster");
    assertThatThrownBy(() -> east.join("north"))
        .hasMessageContaining("start it with --cluster east");
    east.join("east");
    assertThat(sql(members)).isEqualTo(before);
  }

  @Test
  void aClusterThatLeavesTakesItsCredentialBack() {
    Http router = west.http(sql("SELECT credential FROM members WHERE name = 'west'").getFirst());
    IntSupplier status =
        () ->
            router
                .send("GET", "/v1/jobs", "", "Candor-User", "ann", "Candor-Role", "viewer")
                .status();
    assertThat(status.getAsInt()).isEqualTo(200);
    assertThat(router.get("/v1/jobs").status()).isEqualTo(401);
    assertThat(candor("clusters leave west")).startsWith("cluster west has left");
    assertThat(candor("nodes")).doesNotContain("west");
    assertThat(refused("status west-1")).contains("has left the federation");
    await("the end of the credential", () -> status.getAsInt() == 401);
    candor("clusters resume west");
    await("a new credential", () -> candor("nodes").contains("west"));
  }

  @Test
  void theDescriptionHasTheRoutersOwnRoutesAndFields() {
    JsonNode description = one.get("/openapi.json").json();
    assertThat(description.findValues("$ref"))
        .allMatch(target -> description.at(target.asString().substring(1)).isObject());
    description
        .path("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        assertThat(
                                one.send(
                                        method.toUpperCase(Locale.ROOT),
                                        path.replaceAll("\\{\\w+}", "0") + "?unknown=1",
                                        "")
                                    .text())
                            .as(method + " " + path)
                            .contains(
                                path.equals("/v1/tickets")
                                    ? "role voucher"
                                    : "unknown parameter")));
    assertThat(description.at("/paths/~1v1~1config/get/parameters").findValuesAsString("name"))
        .containsExactly("cluster");
    assertThat(description.at("/components/schemas/Cluster/properties").propertyNames())
        .containsExactlyElementsOf(one.get("/v1/clusters").json().at("/items/0").propertyNames());
    assertThat(description.at("/components/schemas/NodePage/properties").propertyNames())
        .containsExactlyElementsOf(one.get("/v1/nodes").json().propertyNames());
  }

  @Test
  void aWindowBelongsToOneCluster() {
    String add =
        "window add --from 30d --for 1h --nodes "
            + client.inCluster("west").nodes().all().value().items().getFirst().name();
    assertThat(refused(add)).contains("each cluster has windows of its own", "--cluster");

    assertThat(candor(add + " --cluster west --json"))
        .contains("\"id\":\"w1\"", "\"cluster\":\"west\"");
    assertThat(client.windows().list().all().value().items())
        .extracting(WindowView::cluster)
        .containsExactly("west");
    assertThat(refused("window remove w1 --cluster east")).contains("no window");
    candor("window remove w1 --cluster west");
  }

  @Test
  void wasteIsThatOfOneCluster() {
    String id = candor("submit --cluster west --memory 512Mi -- sleep 0.3");
    candor("wait " + id);

    assertThat(refused("waste")).contains("--cluster");
    assertThat(candor("waste --since 1h --cluster west")).contains(id + " (sleep)");
  }
}
