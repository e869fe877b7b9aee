package dev.candor.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Keepers;
import dev.candor.cli.Result;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code candor run --local}, and the examples as their headers say to run them. */
class LocalRunTest {
  private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath();

  @TempDir Path folder;

  /** Also checks that the run leaves no file, in the current folder or the temporary one. */
  private Result run(String stdin, String... arguments) {
    Result result =
        new Cli(folder)
            .with("TMPDIR", folder.toString())
            .reading(stdin)
            .run(
                Stream.concat(Stream.of("run", "--local"), Arrays.stream(arguments))
                    .toArray(String[]::new));
    assertThat(folder).isEmptyDirectory();
    assertThat(Keepers.beneath(folder)).isEmpty();
    assertThat(result.err()).doesNotContain("INFO", "WARN", "ERROR", "warning");
    return result;
  }

  private static String example(String name) {
    return EXAMPLES.resolve(name).toString();
  }

  @Test
  void thePipelineShowsWaitsAndARetry() {
    Result result = run("", example("pipeline.yaml"));
    assertThat(result.out())
        .startsWith("400000 numbers")
        .contains("9592 primes from 1 to 100000\n")
        .endsWith("the largest is 399989\n")
        .hasLineCount(6);
    assertThat(result.err().replaceAll(" +", " "))
        .contains(
            "waits (dependency)",
            "report started attempt 2",
            "gave up after",
            "report reports succeeded 1 succeeded, 1 failed",
            "job_limit",
            "retry_backoff",
            "3 succeeded");
    assertThat(result.code()).isZero();
  }

  @Test
  void eachEndingHasItsOwnCause() {
    Result result = run("", example("endings.yaml"));

    assertThat(result.code()).isEqualTo(1);
    assertThat(result.err().replaceAll(" +", " "))
        .contains(
            "exits-137 default failed 1 failed",
            "killed default failed 1 signaled",
            "too-slow default failed 1 timed_out",
            "no-program default failed 1 launch_failed",
            "dependent default cancelled none");
  }

  @Test
  void aGuestThatExitsWith0IsPreemptedAndRunsAgain() {
    Result result =
        run(
            "",
            "--config",
            example("preemption-config.yaml"),
            "--resources",
            "cpu=2",
            example("preemption.yaml"));
    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(
            "borrowing both cores",
            "got SIGTERM; exiting with 0",
            "running on the guaranteed cores",
            "back again; finishing");
    assertThat(result.err())
        .contains("attempt 1 preempted: job 3", "1 succeeded, 1 preempted")
        .containsPattern(
            "receipt +job 2 \\(guest\\), task 0, attempt 1 gave up 2 CPUs to job 3 under the guarantee rule after .*; work lost: [\\d.]+ cpu-seconds");
    assertThat(result.code()).isZero();
  }

  @Test
  void aFolderThatATaskLeavesReadOnlyIsRemovedToo() {
    Result result =
        run("", "--", "sh", "-c", "mkdir -p $CANDOR_SCRATCH/a/b && chmod 500 $CANDOR_SCRATCH/a");
    assertThat(result.err()).doesNotContain("cannot remove");
    assertThat(result.code()).isZero();
  }

  @Test
  void theExampleConfigurationIsValid() {
    assertThat(new Cli(folder).out("config", "check", example("cluster.yaml")))
        .contains("is valid", "lab.vision");
  }

  @Test
  void aLoneQuoteInAValueArrivesWithoutAWarning() {
    assertThat(run("", "--env", "A=it\"s", "--", "printenv", "A").out()).isEqualTo("it\"s\n");
  }

  @Test
  void aJobThatCanNeverStartEndsTheRun() {
    Result result =
        run(
            "jobs: [{command: sleep 600}, {name: vast, queue: a.b, command: 'true', resources: {cpu: 64}}]",
            "--resources",
            "cpu=2",
            "-");
    assertThat(result.err()).contains("job 2 (vast): it can never start", "64");
    assertThat(result.code()).isEqualTo(1);
  }

  @Test
  void soDoesAnImageWithNoRuntime() {
    Result result = run("", "--image", "localhost/none", "--", "true");
    assertThat(result.err()).contains("it can never start", "check that Podman or Docker works");
  }

  @Test
  void soDoesAQueueThatLetsNothingRun() {
    Result result = run("queues: {default: {max_running_jobs: 0}}", "--config", "-", "--", "true");
    assertThat(result.err()).contains("it can never start", "default");
    assertThat(result.code()).isEqualTo(1);
  }

  @Test
  void ctrlCLeavesNoProcessAndNoFolder() throws Exception {
    try (CandorProcess run =
        CandorProcess.start(
            folder,
            "run",
            "--local",
            "--resources",
            "cpu=2",
            "--count",
            "3",
            "--grace",
            "500ms",
            "--",
            "sh",
            "-c",
            "(trap '' TERM; exec sleep 600) & echo $$ $!; wait")) {
      CandorProcess.await(run::err, () -> run.out().lines().count() == 2);
      List<ProcessHandle> processes =
          Stream.concat(
                  ProcessHandle.of(run.pid()).orElseThrow().descendants(),
                  Arrays.stream(run.out().strip().split("\\s"))
                      .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow()))
              .toList();

      run.signal("INT");

      Result result = run.awaitExit();
      assertThat(result.code()).isEqualTo(130);
      assertThat(result.err()).contains("was cancelled").doesNotContain("WARN", "ERROR");
      // A zombie, which only waits for init to collect it, has no command.
      assertThat(processes).noneMatch(process -> process.info().command().isPresent());
      assertThat(folder.resolve("tmp")).isEmptyDirectory();
      assertThat(Keepers.beneath(folder)).isEmpty();
    }
  }
}
