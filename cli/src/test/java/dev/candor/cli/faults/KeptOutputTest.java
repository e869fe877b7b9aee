package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Output outlives its node and its server. */
class KeptOutputTest {
  private static final int MEBIBYTE = 1 << 20;
  private static final String LINES =
      IntStream.rangeClosed(1, 500_000).mapToObj(line -> line + "\n").collect(Collectors.joining());

  @TempDir Path folder;
  private ProcessCluster cluster;

  @BeforeEach
  void open() {
    cluster = new ProcessCluster(folder);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void theEndOfEachStreamOutlivesItsNodeAndAKilledServer() throws IOException {
    cluster.startServer("{}");
    CandorProcess agent = cluster.startAgent("n1", 2);
    Cli cli = cluster.cli();
    String small = ended(cli, "--", "sh", "-c", "echo out; echo err >&2");
    String silent = ended(cli, "--", "true");
    String large = ended(cli, "--", "sh", "-c", "seq 500000; echo last >&2");
    assertThat(cli.run("logs", large)).isEqualTo(new Result(0, LINES + "last\n", ""));

    remove(cli);
    agent.awaitExit(); // If it had not heard, it would join the next server anew.
    cluster.killServer();
    cluster.restartServer();

    assertThat(cli.run("logs", small)).isEqualTo(new Result(0, "out\nerr\n", ""));
    assertThat(cli.run("logs", silent)).isEqualTo(new Result(0, "", ""));
    for (Result cut : List.of(cli.run("logs", large), cli.run("logs", "-f", large))) {
      assertThat(cut.code()).isZero();
      assertThat(cut.out())
          .contains(LINES.substring(LINES.length() - MEBIBYTE))
          .hasSize(MEBIBYTE + 5);
      assertThat(cut.err())
          .contains("of the stdout", "keeps only the last 1 MiB", "n1 was removed");
    }
    assertThat(cluster.log()).noneMatch(line -> line.contains("WARN") || line.contains("ERROR"));
  }

  @Test
  void itOutlivesAFailoverOnPostgres() throws IOException {
    PrivatePostgres postgres = PrivatePostgres.shared();
    String database = postgres.newDatabase();
    cluster.writeConfig("{}");
    CandorProcess leader =
        cluster.spawnServer("a", 0, postgres.environment(), "--database", database);
    URI first = cluster.awaitAddress("a");
    CandorProcess agent = ProcessCluster.connected(cluster.spawnAgent(first, Map.of(), "n1", 1));
    cluster.spawnServer("b", 0, postgres.environment(), "--database", database);
    Cli cli = cluster.cli(List.of(first, cluster.awaitAddress("b")));
    String job = ended(cli, "--", "sh", "-c", "seq 500000; printf 'a\\0b' >&2");

    agent.close();
    leader.kill();
    cluster.await("the standby to lead", () -> cli.run("nodes").code() == 0);

    Result logs = cli.run("logs", job);
    assertThat(logs.out()).isEqualTo(LINES.substring(LINES.length() - MEBIBYTE) + "a\0b");
    assertThat(logs.err()).contains("keeps only the last 1 MiB", "n1 is not connected");
  }

  @Test
  void pastTheTotalTheOldestIsDroppedAndLogsSaysSo() throws IOException {
    cluster.startServer("kept_output: {per_stream: 4Ki, total: 6Ki}");
    CandorProcess agent = cluster.startAgent("n1", 1);
    Cli cli = cluster.cli();
    String older = ended(cli, "--", "sh", "-c", "seq 2000");
    String newer = ended(cli, "--", "sh", "-c", "seq 2000");
    agent.close();
    cli.out("remove", "n1");

    Result dropped = cli.run("logs", older);
    assertThat(dropped.code()).isEqualTo(1);
    assertThat(dropped.err()).contains("dropped this stdout to stay within kept_output.total");
    assertThat(cli.out("logs", newer)).hasSize(4096).endsWith("2000\n");
  }

  @Test
  void ofAnArrayItShowsATaskThatFailedOrAll() throws IOException {
    cluster.startServer("{}");
    cluster.startAgent("n1", 2);
    Cli cli = cluster.cli();
    // Task 3 fails once, and task 137 for good.
    String job =
        ended(
            cli,
            "--count",
            "200",
            "--retries",
            "1",
            "--",
            "sh",
            "-c",
            "printf %s $CANDOR_TASK; case $CANDOR_TASK.$CANDOR_ATTEMPT in 3.1|137.*) exit 1; esac");
    String good = ended(cli, "--count", "2", "--", "sh", "-c", "echo $CANDOR_TASK");
    remove(cli);

    Result failed = cli.run("logs", job);
    assertThat(failed.out()).isEqualTo("137");
    assertThat(failed.err()).contains("task 137 (attempt 2, failed)", "200 tasks", "--all");
    Result first = cli.run("logs", good);
    assertThat(first.out()).isEqualTo("0\n");
    assertThat(first.err()).contains("task 0", "--all");
    assertThat(cli.run("logs", job, "--task", "5")).isEqualTo(new Result(0, "5", ""));

    Result all = cli.run("logs", job, "--all");
    assertThat(all.code()).isZero();
    assertThat(all.out().lines())
        .containsExactlyElementsOf(IntStream.range(0, 200).mapToObj(Integer::toString).toList());
    assertThat(all.err()).contains("task 3 (attempt 2, succeeded):");
    Result retried = cli.run("logs", job, "--all", "--attempt", "2");
    assertThat(retried.out()).isEqualTo("3\n137\n");
    assertThat(retried.err()).contains("198 tasks with no attempt 2");
    assertThat(cli.run("logs", job, "--all", "--task", "1").code()).isEqualTo(2);
    assertThat(cli.run("logs", job, "--all", "-f").code()).isEqualTo(2);
  }

  private static String ended(Cli cli, String... arguments) {
    String job =
        cli.out(Stream.concat(Stream.of("submit"), Stream.of(arguments)).toArray(String[]::new))
            .strip();
    cli.run("wait", job);
    return job;
  }

  private static void remove(Cli cli) {
    cli.out("drain", "n1");
    cli.out("remove", "n1");
  }
}
