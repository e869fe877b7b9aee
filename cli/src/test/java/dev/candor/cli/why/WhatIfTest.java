package dev.candor.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.OnOneCluster;
import dev.candor.cli.Result;
import dev.candor.client.JobFilter;
import dev.candor.model.api.UsageView;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code why}, {@code update}, the dry runs and {@code usage}, against a real server and agent. */
class WhatIfTest extends OnOneCluster {
  private static final String CONFIG =
      "{preemption: {after: 1s}, queues: {default: {max: {cpu: 2}}, lab: {guarantee: {cpu: 2}}}}";

  private int users;

  WhatIfTest() {
    super(CONFIG);
  }

  /** Its user is new, so that no earlier test's run times enter the forecast. */
  private String hog(String cores) {
    String token = cli.out("token", "create", "--user", "u" + ++users, "--role", "admin").strip();
    String id =
        cli.with("CANDOR_TOKEN", token)
            .out(
                "submit",
                "--name",
                "hog",
                "--cpu",
                cores,
                "--time-limit",
                "1h",
                "--",
                "sleep",
                "600")
            .strip();
    cluster.await(id, job -> job.state() == JobState.RUNNING);
    return id;
  }

  private static String words(String text) {
    return text.replaceAll("\\s+", " ");
  }

  @Test
  void theCommandThatWhyOffersStartsTheJob() {
    String hog = hog("1");
    String id = cluster.submit("--cpu", "2", "--", "true");
    String screen = cli.onTerminal(100).out("why", id);
    assertThat(screen.lines()).hasSizeLessThan(24).allMatch(line -> line.length() <= 100);
    assertThat(words(screen))
        .contains(
            "Waiting will help.",
            "start expected ",
            "runs to its time limit",
            "job " + hog + " (hog)",
            "ends by",
            "remedies 1.");

    Matcher command = Pattern.compile("starts now\n +candor (update .*)").matcher(screen);
    assertThat(command.find()).as(screen).isTrue();
    cli.out(command.group(1).split(" ", -1));
    cli.out("wait", id);
    assertThat(cluster.job(hog).state()).isEqualTo(JobState.RUNNING);
    assertThat(words(cli.out("why", id)))
        .contains("succeeded history submitted by", "attempts 1 succeeded on n1");
    assertThat(cli.run("update", id, "--remedy", "1").err())
        .contains("does not wait")
        .hasLineCount(1);
  }

  @Test
  void aRemedyIsAppliedByItsNumber() {
    String id = cluster.submit("--memory", "5Gi", "--", "true");
    assertThat(cli.out("why", id)).contains("It can never start");
    assertThat(cli.run("update", id, "--remedy", "99").err()).contains("has no remedy 99");
    assertThat(cli.run("update", id, "--remedy", "1").err()).startsWith("Applied remedy 1: ");
    cli.out("wait", id);
  }

  @Test
  void aRemedyThatIsNoChangeNamesItsCommand() {
    hog("2");
    String id = cluster.submit("--", "true");
    cli.out("hold", id);
    assertThat(cli.out("why", id)).contains("a hold must be released");
    Result result = cli.run("update", id, "--remedy", "1");
    assertThat(result.err()).contains("is not a change to the job", "'candor release " + id + "'");
    assertThat(result.code()).isEqualTo(1);
  }

  @Test
  void updateChangesWhatItsFlagsNameAndNothingElse() {
    String id =
        cli.reading(
                "{command: 'true', node_selector: {rack: z}, groups: {a: {resources: {gpu: 1}}, b: {}}}")
            .out("submit", "-")
            .strip();
    Instant submitted = cluster.job(id).submittedAt();
    Result first =
        cli.run(
            "update",
            id,
            "--group",
            "a",
            "--gpu",
            "0",
            "--cpu",
            "0.5",
            "--memory",
            "64Mi",
            "--resource",
            "licence=1",
            "--time-limit",
            "5m");
    assertThat(first.out()).contains("waits (no_matching_node)");
    assertThat(first.err()).startsWith("warning: ");
    assertThat(cli.run("update", id, "--queue", "lba").err())
        .startsWith("candor: ")
        .contains("lba")
        .hasLineCount(1);
    cli.out(
        "update",
        id,
        "--queue",
        "lab",
        "--priority",
        "4",
        "--max-parallel",
        "1",
        "--node-selector",
        "rack=y");
    assertThat(words(cli.out("status", id)))
        .contains(
            "queue lab priority 4",
            "asks cpu 0.5, licence 1, memory 64 MiB; time limit 5m; on nodes with rack=y",
            "asks cpu 1; on nodes with rack=y");

    cli.out("update", id, "--any-node");
    cli.out("wait", id);
    assertThat(cluster.job(id).submittedAt()).isEqualTo(submitted);
    assertThat(cli.run("update", id, "--cpu", "2").code()).isEqualTo(1);
  }

  @Test
  void aDrySubmitNamesItsVictimAndSubmitsNothing() {
    assertThat(words(cli.out("submit", "--dry-run", "--", "true")))
        .contains("true default now", "No running task would be stopped.");
    String hog = hog("2");
    Result result = cli.run("submit", "--dry-run", "--queue", "lab", "--", "true");
    assertThat(words(result.out()))
        .contains("true lab ", hog + " (hog)", "preempted (guarantee)", "cpu-seconds");
    assertThat(result.err()).isEqualTo("This was a dry run; nothing has changed.\n");
    assertThat(cluster.client().jobs(JobFilter.ALL).first(1).value().items().getFirst().id())
        .isEqualTo(hog);
    assertThat(cli.run("submit", "--dry-run", "--queue", "lba", "--", "true").err())
        .startsWith("candor: --queue: ");
  }

  @Test
  void aDryDrainAndADryConfigurationChangeNothing() {
    String hog = hog("1");
    assertThat(words(cli.out("drain", "n1", "--deadline", "5m", "--dry-run")))
        .contains(hog + " (hog)", " drained ");
    assertThat(cli.out("nodes")).contains("n1\tup\t");

    String late = cluster.submit("--name", "late", "--cpu", "2", "--", "true");
    String tighter = CONFIG.replace("max: {cpu: 2}", "max: {cpu: 1}");
    assertThat(words(cli.reading(tighter).out("config", "apply", "--dry-run", "-")))
        .contains(late + " (late)", "no forecast", "queue_limit");
    assertThat(cli.out("config", "show")).isEqualTo(CONFIG);
    assertThat(
            cli.reading("queues: {a: {weight: 0}}").run("config", "apply", "--dry-run", "-").err())
        .startsWith("<stdin>:1: ");
  }

  @Test
  void usageCountsWhatRanAndSaysSoWhenNothingDid() {
    cli.out("run", "--queue", "lab", "--count", "3", "--", "sleep", "0.2");
    assertThat(words(cli.out("usage", "--queue", "lab")))
        .startsWith("Usage in queue lab from ")
        .containsPattern("queue lab \\d+ cpu 0\\.\\d+ ")
        .doesNotContain("default");
    assertThat(cli.out("usage", "--csv"))
        .startsWith("kind,name,attempts,")
        .contains("\nqueue,lab,", "\nall,,");
    assertThat(Json.MAPPER.readValue(cli.out("usage", "--json"), UsageView.class).all().attempts())
        .isGreaterThanOrEqualTo(3);
    assertThat(cli.run("usage", "--until", "2020-01-08", "--user", "ada"))
        .isEqualTo(
            new Result(
                0,
                "",
                "No job of user ada ran or waited from 2020-01-01T00:00:00Z to 2020-01-08T00:00:00Z.\n"));
  }

  @Test
  void anUnknownJobGetsASentence() {
    Result result = cli.run("why", "999999");
    assertThat(result.err()).startsWith("candor: ").contains("999999").hasLineCount(1);
    assertThat(result.code()).isEqualTo(1);
  }

  @Test
  void aWindowLetsInWhatEndsInTimeAndAShorterLimitIsTheRemedy() {
    assertThat(cli.run("drain", "n1", "--deadline", "21h", "--dry-run").err())
        .contains("candor window add --nodes n1 --from 21h");
    assertThat(
            cli.run(
                    "window",
                    "add",
                    "--dry-run",
                    "--nodes=n1",
                    "--from=1h",
                    "--for=1h",
                    "--users=@no-lab")
                .out())
        .contains("@no-lab matches nobody");
    assertThat(
            cli.out(
                "window",
                "add",
                "--nodes",
                "n1",
                "--from",
                "21h",
                "--for",
                "4h",
                "--reason",
                "new disks"))
        .startsWith("window w1 sets n1 aside from ");
    try {
      assertThat(cli.out("window", "list")).contains("w1\tcoming\t", "new disks");
      String id = cluster.submit("--", "true");
      assertThat(words(cli.out("why", id)))
          .contains("it would run into window w1 (new disks)", "with a time limit of 20h5");
      cli.out("update", id, "--remedy", "1");
      cli.out("wait", id);
    } finally {
      cli.out("window", "remove", "w1");
    }
  }

  @Test
  void wasteNamesTheRequestThatWouldHaveDone() {
    String id = cluster.submit("--memory", "2Gi", "--", "sleep", "0.3");
    cli.out("wait", id);

    assertThat(words(cli.out("waste", "--since", "1h")))
        .containsPattern(id + " \\(sleep\\) \\S+ 1 memory 2 GiB .* 64 MiB ");
    assertThat(cli.out("waste", "--since", "1h", "--csv"))
        .containsPattern("(?m)^" + id + ",sleep,.*,memory,2147483648,\\d+,67108864,");
    assertThat(cli.out("replay", "--right-size")).contains("could have asked for less");
  }
}
