package dev.candor.cli.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Installation;
import dev.candor.cli.OnOneCluster;
import dev.candor.cli.Result;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What people do to jobs that run, with real tasks. */
class SteeringTest extends OnOneCluster {
  private static final String LOOP = "while :; do sleep 0.05; done";

  SteeringTest() {
    super("{}");
  }

  private List<String> ends(String job) {
    return cluster.client().attempts(job, null, null).all().value().items().stream()
        .map(
            attempt ->
                attempt.task()
                    + " "
                    + (attempt.termination() == null ? "runs" : attempt.termination().code()))
        .toList();
  }

  private void awaitOutput(String job, int task, String text) {
    CandorProcess.await(
        () -> text + " of " + cluster.job(job),
        () -> cli.run("logs", job, "--task", "" + task).out().equals(text));
  }

  @Test
  void oneTaskIsSignalledAnotherCancelledAndOnlyThatOneRetried() {
    String script =
        "[ -e again ] && exit; trap 'echo got it; exit' USR1; echo $CANDOR_TASK; " + LOOP;
    String job = cluster.submit("--indexes", "10-20:10", "--", "sh", "-c", script + " 2>/dev/null");
    awaitOutput(job, 10, "10\n");
    awaitOutput(job, 20, "20\n");

    assertThat(cli.run("cancel", job, "--task", "1").err()).contains("no task 1");
    cli.out("signal", job, "USR1", "--task", "10");
    awaitOutput(job, 10, "10\ngot it\n");
    cli.out("exec", job, "--task", "20", "--", "touch", "again");
    cli.out("cancel", job, "--task", "20");
    cluster.await(job, now -> now.state().hasEnded());
    String retry = cli.out("retry", job).strip();

    cluster.await(retry, now -> now.state() == JobState.SUCCEEDED);
    assertThat(ends(job)).containsExactlyInAnyOrder("10 succeeded", "20 cancelled");
    assertThat(ends(retry)).containsExactly("20 succeeded");
  }

  @Test
  void aWarnedTaskRequeuesItselfAndSpendsNoRetry() throws IOException {
    Files.writeString(
        folder.resolve("train.sh"),
        """
        [ -e saved ] && exit
        trap '' TERM
        trap 'touch saved; candor requeue $CANDOR_JOB; exit 1' USR1
        """
            + LOOP);

    Result run =
        Installation.bash(
            folder, cli.env(), "candor submit --time-limit 10m --warn USR1@598s -- sh train.sh");

    String job = run.out().strip();
    cluster.await(job, now -> now.state().hasEnded());
    assertThat(ends(job)).containsExactlyInAnyOrder("0 requeued", "0 succeeded");
  }

  @Test
  void aTasksRequeueOutlastsARestartOfTheServer() throws IOException {
    String script =
        "[ -e asked ] && exit; until [ -e away ]; do sleep 0.05; done; candor requeue 2>asked; exit 1";
    String job =
        Installation.bash(folder, cli.env(), "candor submit -- sh -c '" + script + "'")
            .out()
            .strip();
    cli.out("exec", job, "--", "true");

    cluster.restartServer(
        () -> {
          assertThat(folder.resolve("away").toFile().mkdir()).isTrue();
          CandorProcess.await(
              () -> "its complaint", () -> folder.resolve("asked").toFile().length() > 0);
        });

    cluster.await(job, now -> now.state().hasEnded());
    assertThat(ends(job)).containsExactlyInAnyOrder("0 requeued", "0 succeeded");
  }

  @Test
  void aRetryThatWouldLackItsInputOrItsDependencyNeedsForce() {
    String fed =
        cli.reading("data")
            .run("run", "--", "sh", "-c", "cat >/dev/null; echo $CANDOR_JOB; false")
            .out()
            .strip();
    String next = cluster.submit("--after", fed, "--", "true");

    assertThat(cli.run("retry", fed).err()).contains("was given input on stdin");
    assertThat(cli.run("retry", next).err()).contains("job " + fed + " under after");
    cli.out("wait", cli.out("retry", next, "--force").strip());
  }

  @Test
  void theNodeObeysALongerLimitAndAShorterOne() {
    String longer = cluster.submit("--time-limit", "4s", "--", "sleep", "5");
    cluster.await(longer, now -> now.state() == JobState.RUNNING);
    cli.out("update", longer, "--time-limit", "1h");
    String shorter = cluster.submit("--time-limit", "1h", "--", "sleep", "600");
    cluster.await(shorter, now -> now.state() == JobState.RUNNING);
    cli.out("update", shorter, "--time-limit", "4s");

    cluster.await(longer, now -> now.state().hasEnded());
    cluster.await(shorter, now -> now.state().hasEnded());
    assertThat(ends(longer)).containsExactly("0 succeeded");
    assertThat(ends(shorter)).containsExactly("0 timed_out");
  }

  @Test
  void aDryRunSaysWhomALongerLimitDelaysAndChangesNothing() {
    String job = cluster.submit("--cpu", "2", "--time-limit", "1h", "--", "sleep", "600");
    String next = cluster.submit("--name", "delayed", "--", "true");
    Instant expected = cluster.client().why(next).value().estimatedStart();

    assertThat(cli.out("update", job, "--time-limit", "3h", "--dry-run"))
        .contains("(delayed)", "OTHERWISE");
    assertThat(cluster.client().why(next).value().estimatedStart())
        .isCloseTo(expected, within(1, ChronoUnit.MINUTES));
    cli.out("update", job, "--time-limit", "3h");
    CandorProcess.await(
        () -> "a later forecast",
        () ->
            cluster
                .client()
                .why(next)
                .value()
                .estimatedStart()
                .isAfter(expected.plusSeconds(7_000)));
  }

  @Test
  void dependenciesAndAStartTimeHaveReasonsThatOutlastARestart() {
    String late =
        cluster.submit("--name", "late", "--not-before", "2999-01-01T00:00:00Z", "--", "true");
    String tidy = cluster.submit("--after-any", late, "--", "true");
    String watcher = cluster.submit("--after-start", late, "--", "true");
    cluster.restartServer(() -> {});

    assertThat(cluster.job(late).waiting().reason()).isEqualTo(WaitReason.NOT_YET);
    assertThat(cli.out("why", tidy)).contains("late", "end");
    assertThat(cli.out("why", watcher)).contains("late", "start");
    cli.out("cancel", late);
    cluster.await(tidy, now -> now.state() == JobState.SUCCEEDED);
    assertThat(cluster.job(watcher).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void manyJobsAreFoundAndCancelledByTheirName() {
    String first = cluster.submit("--name", "sweep", "--", "sleep", "600");
    String second = cluster.submit("--name", "sweep", "--cpu", "9", "--", "true");
    String other = cluster.submit("--name", "other", "--", "sleep", "600");
    cluster.await(first, now -> now.state() == JobState.RUNNING);

    assertThat(
            cli.out("jobs", "--name", "sweep", "--node", "n1", "--since", "1h")
                .lines()
                .filter(line -> line.contains("sweep")))
        .singleElement()
        .asString()
        .startsWith(first);
    assertThat(cli.out("jobs", "--name", "sweep", "--until", "1h")).doesNotContain("sweep");
    cli.out("cancel", "--name", "sweep");

    cluster.await(first, now -> now.state() == JobState.CANCELLED);
    assertThat(cluster.job(second).state()).isEqualTo(JobState.CANCELLED);
    assertThat(cluster.job(other).state().hasEnded()).isFalse();
  }
}
