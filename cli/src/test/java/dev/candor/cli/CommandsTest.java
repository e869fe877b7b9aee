package dev.candor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The everyday commands, against a real server and agent. */
class CommandsTest extends OnOneCluster {
  private static final String CONFIG =
      """
      preemption: {after: 1s}
      queues:
        default: {}
        lab: {guarantee: {cpu: 2}, queues: {vision: {max: {memory: 1Gi}, max_running_jobs: 9, users: {ann: {max_running_jobs: 1}}}}}
        grant: {budget: {hours: {cpu: 10}, per: once}}

      """;

  CommandsTest() {
    super(CONFIG);
  }

  private String running(String... arguments) {
    String id = cluster.submit(arguments);
    cluster.await(id, job -> job.state() == JobState.RUNNING);
    return id;
  }

  @Test
  void wordsReachTheProgramAsTheyWereTyped() throws IOException {
    Files.writeString(folder.resolve("words"), "expanded");
    List<String> words =
        List.of(
            "$HOME; *",
            "@words",
            "--json",
            "--",
            "",
            "null",
            "a\"b\\",
            "é 日本 😀",
            "\u007f\u2028",
            "x\ty\nz");
    String id =
        cluster.submit(
            Stream.concat(Stream.of("--", "printf", "[%s]"), words.stream())
                .toArray(String[]::new));
    cli.out("wait", id);
    assertThat(cli.out("logs", id)).isEqualTo("[" + String.join("][", words) + "]");
  }

  @Test
  void flagsMirrorTheJobFile() {
    String first = cluster.submit("--", "true");
    String id =
        cluster.submit(
            "--name",
            "all",
            "--queue",
            "lab.vision",
            "--count",
            "2",
            "--gang",
            "--cpu",
            "500m",
            "--memory",
            "64Mi",
            "--resource",
            "licence=1",
            "--time-limit",
            "1h",
            "--priority",
            "-3",
            "--retries",
            "2",
            "--after",
            first,
            "--label",
            "a=b,c=d",
            "--node-selector",
            "rack=a",
            "--env",
            "X=1,2=3",
            "--on-disconnect",
            "stop",
            "--workdir",
            "/",
            "--",
            "sh",
            "-c",
            "echo $X; pwd");
    cli.out("wait", id);
    assertThat(cli.out("logs", id, "--task", "1")).isEqualTo("1,2=3\n/\n");
    assertThat(cli.out("status", id).replaceAll(" +", " "))
        .contains(
            "job " + id + " (all)",
            "state succeeded",
            "gang 2 succeeded",
            "queue lab.vision",
            "priority -3",
            "if cut off stop",
            "after " + first,
            "labels a=b,c=d",
            "command sh -c 'echo $X; pwd'",
            "asks cpu 0.5, licence 1, memory 64 MiB; time limit 1h; retries 2; on nodes with rack=a");
  }

  @Test
  void aRefusalNamesTheLineOrTheFlag() throws IOException {
    Files.writeString(folder.resolve("job.yaml"), "# a comment\ncommand: x\nqueue: lab.visoin\n");
    Result file = cli.run("submit", "job.yaml");
    assertThat(file.err()).startsWith("job.yaml:3: ").contains("lab.vision").hasLineCount(1);
    assertThat(file.code()).isEqualTo(1);
    assertThat(cli.run("submit", "--queue", "lab.visoin", "--", "x").err())
        .startsWith("candor: --queue: ")
        .contains("lab.vision");
  }

  @Test
  void submitPrintsOnlyIdsOnStdout() {
    Result result =
        cli.reading("jobs: [{command: 'true'}, {command: 'true', resources: {gpu: 1}}]")
            .run("submit", "-");
    assertThat(result.out()).matches("\\d+\n\\d+\n");
    assertThat(result.err())
        .startsWith("warning: job " + result.out().lines().toList().getLast())
        .contains("1 GPU");
  }

  @Test
  void aWaitIsExplainedEverywhere() {
    String blocker = running("--cpu", "2", "--time-limit", "1h", "--", "sleep", "600");
    String id = cluster.submit("--name", "late", "--cpu", "2", "--", "true");
    cluster.await(id, job -> job.waitedSeconds().containsKey(WaitReason.RESOURCES));
    String message = cluster.job(id).waiting().message();

    assertThat(cli.out("why", id).replaceAll(" +", " "))
        .contains("waits (resources)", "job " + blocker, "in line first", "nodes 1 busy")
        .containsPattern("waited .*s resources");
    assertThat(cli.out("status", id)).contains(message);
    assertThat(cli.out("jobs", "--state", "waiting"))
        .matches("ID\tNAME.*\n" + id + "\tlate\t.*\tresources: " + Pattern.quote(message) + "\n");
    assertThat(cli.out("nodes"))
        .contains("n1\tup\t-\t1\t2/2\t0/4 GiB\t-\tlicence 0/3\t", "reserved for job " + id);
    assertThat(cli.out("queues"))
        .contains("default\t1\t1\t1\t100%\t", "memory 1 GiB, 9 jobs", "own limits for ann (1 job)");
    assertThat(cli.onTerminal(120).out("nodes")).doesNotContain("\t", "GPU");

    assertThat(cli.out("hold", id)).contains("waits (held)");
    Result late = cli.run("wait", "--timeout", "100ms", id);
    assertThat(late.code()).isEqualTo(1);
    assertThat(late.err()).contains("has not ended");
    assertThat(cli.out("release", id)).contains("waits (resources)");
    cli.out("cancel", blocker);
    assertThat(cli.out("wait", id)).isEqualTo("job " + id + " (late) succeeded\n");
    assertThat(cli.run("wait", blocker, id).code()).isEqualTo(1);
  }

  @Test
  void aBudgetShowsWhatIsLeft() {
    assertThat(cli.run("submit", "--queue=grant", "--", "true").err())
        .contains("time_limit: queue grant has a budget");
    running("--queue=grant", "--time-limit=8h", "--", "sleep", "600");
    String id = cluster.submit("--queue=grant", "--time-limit=3h", "--", "true");

    assertThat(cli.out("why", id))
        .contains("waits (budget)", "would cost 3 cpu-hours, but queue grant has 2 left");
    for (String command : List.of("queues", "usage")) {
      assertThat(cli.onTerminal(160).out(command).replaceAll(" +", " "))
          .contains("grant cpu 10 in all 0 8 2 never");
    }
    assertThat(cli.out("queues"))
        .contains("grant has left 2 of 10 cpu-hours in all")
        .matches("(([^\t\n]+\t){10}[^\t\n]+\n)+");
  }

  @Test
  void oneUnknownJobDoesNotKeepTheRestFromBeingCancelled() {
    String id = cluster.submit("--gpu", "1", "--", "true");
    Result result = cli.run("cancel", "999999", id);
    assertThat(result.code()).isEqualTo(1);
    assertThat(result.err()).contains("999999").hasLineCount(1);
    assertThat(result.out()).contains("was cancelled");
  }

  @Test
  void followingLogsGoesThroughRetries() throws IOException {
    String id =
        cluster.submit(
            "--retries",
            "1",
            "--retry-delay",
            "10ms",
            "--",
            "sh",
            "-c",
            "echo out $CANDOR_ATTEMPT; until [ -e go ]; do sleep 0.05; done; echo err $CANDOR_ATTEMPT >&2; exit 3");
    try (CandorProcess follower = CandorProcess.start(folder, "logs", "-f", id)) {
      follower.awaitOutput("out 1\n");
      Files.createFile(folder.resolve("go"));
      assertThat(follower.awaitExit().out().lines().toList())
          .startsWith("out 1", "err 1")
          .contains("out 2", "err 2")
          .hasSize(4);
    }
    assertThat(cli.out("logs", id, "--attempt", "1", "--stream", "stderr")).isEqualTo("err 1\n");
    assertThat(cli.out("status", id).replaceAll(" +", " "))
        .contains("attempts 2 failed", "failed 3 ", " " + folder, "task 0, attempt 2");
    assertThat(cli.out("status", id, "--attempts")).hasLineCount(3);
    assertThat(cli.run("logs", "-f", id, "--task", "1").err()).contains("has 1 task,");
    assertThat(cli.run("logs", "-f", id, "--attempt", "3").err())
        .contains("ended without attempt 3");
  }

  @Test
  void statusShowsLiveUseAndThenTheEndOfStderr() throws IOException {
    String id =
        running(
            "--memory",
            "64Mi",
            "--",
            "sh",
            "-c",
            "until [ -e fail ]; do sleep 0.05; done; seq 20 >&2; printf 'a\\tb\\033[2J' >&2; exit 1");
    // Without cgroups a running task is not measured, and that is what it must say.
    boolean measured =
        cluster.client().nodes().all().value().items().getFirst().notEnforced().isEmpty();
    String memory = measured ? " of the 64 MiB asked for; " : "\nmemory ";
    CandorProcess.await(() -> cli.out("status", id), () -> cli.out("status", id).contains(memory));
    assertThat(cli.out("status", id)).doesNotContain(" 0 B");

    Files.createFile(folder.resolve("fail"));
    cli.run("wait", id);
    assertThat(cli.out("status", id))
        .containsPattern("\ncpu .* of the 1 CPU asked for")
        .contains("attempt 1 ended with:\n  │ 7\n")
        .endsWith("  │ 20\n  │ a    b\\u001b[2J\n")
        .doesNotContain(" now\n");
  }

  @Test
  void anImageReachesTheServer() {
    String id = cluster.submit("--image", "python:3.13", "--gpu", "99", "--", "true");
    assertThat(cli.out("status", id)).containsPattern("image +python:3.13");
  }

  @Test
  void followingOneTaskDoesNotWaitForItsArray() {
    String id =
        cluster.submit(
            "--count",
            "2",
            "--",
            "sh",
            "-c",
            "[ $CANDOR_TASK = 1 ] || sleep 600; echo done; false");
    assertThat(cli.out("logs", "-f", id, "--task", "1")).isEqualTo("done\n");
    assertThat(cluster.job(id).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void followingAnotherUsersOutputIsRefused() {
    Cli other = cli.with("CANDOR_TOKEN", cli.out("token", "create", "--user", "bob").strip());
    String id = running("--", "sleep", "600");
    Result refusal = other.run("logs", id);
    assertThat(refusal.code()).isEqualTo(1);
    try (CandorProcess follower = CandorProcess.start(folder, other.env(), "logs", "-f", id)) {
      assertThat(follower.awaitExit()).isEqualTo(refusal);
    }
  }

  @Test
  void jsonIsTheApisOwn() {
    String id =
        Json.MAPPER.readTree(cli.out("submit", "--json", "--", "true")).path("id").asString();
    cli.out("wait", id);
    CandorClient client = cluster.client();
    assertThat(cli.out("status", id, "--json")).isEqualTo(client.job(id).json() + "\n");
    assertThat(cli.out("why", id, "--json")).isEqualTo(client.why(id).json() + "\n");
    assertThat(cli.out("jobs", "--limit", "1", "--json"))
        .isEqualTo(client.jobs(JobFilter.ALL).page(1, null).json() + "\n");
    assertThat(cli.out("config", "show", "--json")).isEqualTo(client.config().json() + "\n");
  }

  @Test
  void aDrainedNodeStartsNothingUntilItIsResumed() {
    assertThat(cli.out("drain", "n1")).isEqualTo("node n1 is draining, with 0 tasks running\n");
    String id = cluster.submit("--", "true");
    assertThat(cli.out("why", id)).contains("nodes_unavailable", "1 draining");
    assertThat(cli.out("resume", "n1")).startsWith("node n1 is up");
    cli.out("wait", id);
  }

  @Test
  void aPreemptionIsListedTotalledAndToldToItsVictim() {
    assertThat(cli.run("preemptions")).isEqualTo(new Result(0, "", "There are no preemptions.\n"));
    String guest = running("--cpu", "2", "--resource", "licence=3", "--", "sleep", "600");
    String owner = cluster.submit("--queue", "lab.vision", "--", "true");
    cli.out("wait", owner);
    AttemptView victim = cluster.client().attempts(guest, 0, null).all().value().items().getFirst();

    assertThat(cli.out("status", guest)).contains(victim.message(), "lost " + victim.lost());
    assertThat(cli.out("preemptions", "--since", "1h", "--queue", "lab"))
        .contains(
            "\tguarantee\t",
            "lost\tqueue default\t1",
            "gained\tqueue lab\t1",
            "gained\tqueue lab.vision\t1");
    assertThat(cli.out("preemptions", "--csv"))
        .contains("ran_seconds,taken_cpu,taken_licence,lost_cpu_seconds,lost_licence_seconds\n")
        .endsWith(
            ",2,3,%s,%s\n"
                .formatted(
                    victim.lost().amounts().get("cpu").toPlainString(),
                    victim.lost().amounts().get("licence").toPlainString()));
    assertThat(cli.out("preemptions", "--totals", "--csv")).contains("\ngained,queue,lab,1,2,3,");
    assertThat(cli.out("preemptions", "--totals", "--json"))
        .isEqualTo(cluster.client().preemptionTotals(ReportFilter.ALL).json() + "\n");
    assertThat(cli.out("preemptions", "--until", "2000-01-01", "--csv")).hasLineCount(1);
    assertThat(cli.out("preemptions", "--user", "nobody-at-all")).isEmpty();
  }

  @Test
  void aRefusedConfigurationChangesNothing() {
    Result refused = cli.reading("queues:\n  a: {weight: 0}\n").run("config", "apply", "-");
    assertThat(refused.err()).startsWith("<stdin>:2: weight: ");
    assertThat(cli.out("config", "show")).isEqualTo(CONFIG);
    assertThat(cli.reading(CONFIG + "# more\n").out("config", "apply", "-"))
        .matches("version \\d+ of the configuration is in force\n");
    assertThat(cli.out("config", "show")).endsWith("# more\n");
    cli.reading(CONFIG).out("config", "apply", "-");
  }

  @Test
  void aTokenWorksInItsRoleUntilItIsRevoked() {
    String secret = cli.out("token", "create", "--user", "ada", "--role", "viewer").strip();
    Cli ada = cli.with("CANDOR_TOKEN", secret);
    assertThat(ada.out("nodes")).contains("n1");
    assertThat(ada.run("submit", "--", "true").code()).isEqualTo(1);

    String list = cli.out("token", "list");
    assertThat(list).doesNotContain(secret);
    cli.out(
        "token",
        "revoke",
        list.lines()
            .filter(line -> line.contains("\tada\tviewer\t"))
            .findFirst()
            .orElseThrow()
            .split("\t", 2)[0]);
    assertThat(ada.run("nodes").err()).contains("CANDOR_TOKEN").hasLineCount(1);
  }

  @Test
  void aLimitIsForANodesHistory() {
    assertThat(cli.out("nodes", "n1", "--limit", "100")).contains("joined with");
    assertThat(cli.run("nodes", "--limit", "1").err()).contains("name the node");
  }

  @Test
  void theAdminTokenGoesOnlyToItsOwnServer() throws IOException {
    assertThat(cli.out("nodes", "--server", cluster.address() + "/")).contains("n1");
    try (ServerSocketChannel other =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      other.configureBlocking(false);
      String address = "http://127.0.0.1:" + other.socket().getLocalPort();
      assertThat(cli.with("CANDOR_SERVER", address).run("nodes").err())
          .startsWith("candor: there is no token for " + address);
      assertThat(cli.run("agent", "--server", cluster.address() + "," + address).err())
          .contains("there is no token");
      assertThat(other.accept()).isNull();
    }
  }
}
