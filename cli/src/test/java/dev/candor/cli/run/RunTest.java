package dev.candor.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Cluster;
import dev.candor.cli.Result;
import dev.candor.model.job.JobState;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code candor run} against a real server and agent. */
class RunTest {
  @TempDir static Path folder;
  private static Cluster cluster;
  private static Cli cli;

  @BeforeAll
  static void start() throws Exception {
    cluster = new Cluster(folder, "{}");
    cli = cluster.cli();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aLoneTaskKeepsItsStreamsItsBytesAndItsCode() {
    Result result = cli.run("run", "--", "sh", "-c", "printf 'a\\0b'; echo oops >&2; exit 42");
    assertThat(result.out()).isEqualTo("a\0b");
    assertThat(result.err())
        .contains(
            "started on n1",
            "\noops\n",
            "attempt 1 failed: exited with code 42",
            "attempts: 1 failed");
    assertThat(result.code()).isEqualTo(42);
  }

  @Test
  void otherEndsHaveTheCodesThatAShellWouldGive() {
    assertThat(cli.run("run", "--", "sh", "-c", "kill -USR1 $$").code()).isEqualTo(138);
    assertThat(cli.run("run", "--time-limit", "100ms", "--", "sleep", "600").code()).isEqualTo(1);
    assertThat(cli.run("run", "--count", "2", "--", "sh", "-c", "exit $((CANDOR_TASK * 7))").code())
        .isEqualTo(1);
    assertThat(
            cli.run(
                    "run",
                    "--retries",
                    "1",
                    "--retry-delay",
                    "1ms",
                    "--",
                    "sh",
                    "-c",
                    "exit $((2 - CANDOR_ATTEMPT))")
                .code())
        .isZero();
  }

  @Test
  void linesAreNeverTornAndArePrefixedOnlyOnATerminal() {
    String[] halves = {
      "run",
      "--name",
      "pair",
      "--count",
      "2",
      "--",
      "sh",
      "-c",
      "printf begin$CANDOR_TASK; sleep 0.3; printf ' end\\nlast'"
    };
    assertThat(cli.out(halves).lines())
        .containsExactlyInAnyOrder("begin0 end", "begin1 end", "last", "last");
    assertThat(cli.onTerminal(100).out(halves))
        .contains("pair/0  │ begin0 end\n", "pair/1  │ begin1 end\n", "pair/1  │ last\n");
  }

  @Test
  void aThousandTasksGiveEachLineOnceAndFewRemarks() {
    Result result =
        cli.run(
            "run",
            "--count",
            "1001",
            "--cpu",
            "0.125",
            "--",
            "sh",
            "-c",
            "echo $CANDOR_TASK; [ $CANDOR_TASK -ge 100 ]");
    assertThat(result.out().lines().map(Integer::valueOf).sorted())
        .containsExactlyElementsOf(IntStream.range(0, 1001).boxed().toList());
    assertThat(result.err())
        .contains("attempts: 901 succeeded, 100 failed", "only counted")
        .doesNotContain("warning");
    assertThat(result.err().lines().filter(line -> line.contains("attempt 1 failed"))).hasSize(20);
  }

  @Test
  void largeOutputArrivesWhole() {
    assertThat(
            cli.out("run", "--", "seq", "3000000")
                .equals(
                    IntStream.rangeClosed(1, 3_000_000)
                        .mapToObj(n -> n + "\n")
                        .collect(Collectors.joining())))
        .isTrue();
  }

  @Test
  void itOutlastsARestartOfTheServer() {
    try (CandorProcess run =
        CandorProcess.start(
            folder,
            "run",
            "--",
            "sh",
            "-c",
            "echo before; until [ -e away ]; do sleep 0.05; done; echo after; exit 5")) {
      run.awaitOutput("before\n");
      cluster.restartServer(
          () -> {
            run.awaitOutput("trying again");
            assertThat(folder.resolve("away").toFile().mkdir()).isTrue();
          });
      Result result = run.awaitExit();
      assertThat(result.out()).isEqualTo("before\nafter\n");
      assertThat(result.err()).contains("the server is back");
      assertThat(result.code()).isEqualTo(5);
    }
  }

  @Test
  void sigtermCancelsTheJobAndWaitsForItToStop() throws Exception {
    try (CandorProcess run =
        CandorProcess.start(
            folder,
            "run",
            "--grace",
            "500ms",
            "--",
            "sh",
            "-c",
            "trap '' TERM; echo $CANDOR_JOB; exec sleep 600")) {
      CandorProcess.await(run::err, () -> run.out().endsWith("\n"));
      run.signal("TERM");
      Result result = run.awaitExit();
      assertThat(cluster.job(result.out().strip()).state()).isEqualTo(JobState.CANCELLED);
      assertThat(result.code()).isEqualTo(143);
    }
  }
}
