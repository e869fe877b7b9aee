package dev.candor.cli.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Installation;
import dev.candor.cli.OnOneCluster;
import dev.candor.cli.Result;
import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.client.Step;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobState;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ExecTest extends OnOneCluster {
  ExecTest() {
    super("{}");
  }

  private String running(String... arguments) {
    String job = cluster.submit(arguments);
    cluster.await(job, now -> now.tasks().running() == now.tasks().total());
    return job;
  }

  @Test
  void aStepHasItsTasksSurroundingsAndStreamsOfItsOwn() {
    String job =
        running(
            "--indexes",
            "5,9",
            "--env",
            "COLOUR=red",
            "--",
            "sh",
            "-c",
            "cat /proc/self/cgroup > cgroup.$CANDOR_TASK; exec sleep 600");
    String script =
        "until [ -s cgroup.9 ]; do sleep 0.05; done; cmp /proc/self/cgroup cgroup.9; echo $CANDOR_TASK $COLOUR $PWD; cat >&2; exit 3";

    assertThat(cli.reading("typed\n").run("exec", job, "--task", "9", "--", "sh", "-c", script))
        .isEqualTo(new Result(3, "9 red " + folder + "\n", "typed\n"));
    assertThat(cli.run("exec", job, "--", "sh", "-c", "kill -TERM $$").code()).isEqualTo(143);
    assertThat(cli.run("exec", job, "--", "no-such-program").code()).isEqualTo(127);
    assertThat(cli.out("logs", job, "--task", "9")).isEmpty();
    CandorProcess.await(
        () -> "the history", () -> cli.out("status", "--steps", job).contains("no-such-program"));
    assertThat(cli.out("status", "--steps", job)).contains("kill -TERM");
  }

  @Test
  void aStepEndsWithItsTaskAndNoneEntersAJobThatDoesNotRun() throws IOException {
    String job = running("--", "sh", "-c", "until [ -s step.pid ]; do sleep 0.05; done");

    Result cut =
        cli.run(
            "exec", job, "--", "sh", "-c", "trap '' HUP TERM; echo $$ > step.pid; exec sleep 600");

    assertThat(cut.code()).isNotZero();
    assertThat(cut.err()).hasLineCount(1).contains("task", "ended");
    cluster.await(job, now -> now.state() == JobState.SUCCEEDED);
    assertThat(Path.of("/proc", Files.readString(folder.resolve("step.pid")).strip()))
        .doesNotExist();
    assertThat(cli.run("exec", job, "--", "true").err()).hasLineCount(1).contains("ended");
    assertThat(cli.run("exec", cluster.submit("--cpu", "9", "--", "true"), "--", "true").err())
        .hasLineCount(1)
        .contains("wait");
  }

  @Test
  void allOutputArrivesAlsoFromWhatOutlivesTheCommand() {
    String job = running("--", "sleep", "600");

    assertThat(cli.out("exec", job, "--", "sh", "-c", "(sleep 0.5; echo late) & echo early"))
        .isEqualTo("early\nlate\n");
    String id =
        cli.out("exec", job, "--", "sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $CANDOR_STEP")
            .strip();
    CandorProcess.await(
        () -> "step " + id, () -> cli.out("status", job, "--steps", "--json").contains(id));
    assertThat(cli.reading("abc").out("exec", "-t", job, "--", "wc", "-c")).endsWith("3\r\n");
  }

  @Test
  void aClosedStdinIsAnEmptyOne() throws IOException {
    assertThat(Installation.bash(folder, cli.env(), "candor run -- wc -c <&-").out())
        .isEqualTo("0\n");
  }

  @Test
  void aReaderThatStallsHoldsUpItsOwnStepAndNoOther() throws Exception {
    String job = running("--", "sleep", "600");
    String flood = "while head -c 1048576 /dev/zero; do echo >> mebibytes; done";
    try (Step stalled = cluster.client().step(job, null)) {
      stalled.send(StepMessage.Open.exec(List.of("sh", "-c", "touch mebibytes; " + flood)));
      assertThat(stalled.receive()).isInstanceOf(StepMessage.Started.class);
      String text = "0123456789".repeat(5_000_000);

      assertThat(cli.reading(text).out("exec", job, "--", "cat").equals(text)).isTrue();

      // What has got out lies in the sockets' buffers.
      assertThat(Files.size(folder.resolve("mebibytes"))).isLessThan(24);
    }
  }

  @Test
  void runGivesItsStdinWholeToEachAttempt() {
    String script = "cat; [ $CANDOR_ATTEMPT = 2 ]";

    assertThat(
            cli.reading("hi\n")
                .out("run", "--retries", "1", "--retry-delay", "0s", "--", "sh", "-c", script))
        .isEqualTo("hi\nhi\n");
    assertThat(cli.reading("hi\n").run("run", "--count", "2", "--", "cat").err())
        .contains("stdin is not passed on");
  }

  @Test
  void aTaskActsAsItsOwnerButNoAdminAndOnlyWhileItRuns() throws IOException {
    String script =
        """
        candor run --clean-env --env "PATH=$PATH" --env "JAVA_HOME=$JAVA_HOME" -- sh -c \
          'echo $CANDOR_TOKEN; candor submit --name inner -- true; candor drain n1 2>&1; true'
        """;

    List<String> said = Installation.bash(folder, cli.env(), script).out().lines().toList();

    assertThat(said).hasSize(3);
    assertThat(cluster.job(said.get(1)).name()).isEqualTo("inner");
    assertThat(said.get(2)).contains("admin");
    assertThatThrownBy(() -> new CandorClient(cluster.address(), said.get(0)).job(said.get(1)))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.problem().status()).isEqualTo(401));
  }

  @Test
  void anotherUserIsRefusedEveryWayIn() {
    String job = running("--", "sleep", "600");
    String token = cluster.client().createToken("bo", Role.USER).value().token();
    CandorClient bo = new CandorClient(cluster.address(), token);
    TaskList first = TaskList.parse("0");

    assertThat(
            List.<ThrowingCallable>of(
                () -> bo.step(job, null),
                () -> bo.signal(job, TaskSignal.KILL, first),
                () -> bo.requeue(job, first),
                () -> bo.cancel(job, first),
                () -> bo.retry(job, first, null, false),
                () -> bo.update(job, "time_limit: 1h"),
                () -> bo.dryRunUpdate(job, "time_limit: 1h")))
        .allSatisfy(
            attempt ->
                assertThatThrownBy(attempt)
                    .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.problem().status()).isEqualTo(403)));
    cli.out("exec", job, "--", "echo", "a secret");
    CandorProcess.await(() -> "the history", () -> !bo.steps(job).all().value().items().isEmpty());
    assertThat(bo.steps(job).all().value().toString()).doesNotContain("a secret");
    Cli other = cli.with("CANDOR_SERVER", cluster.address().toString()).with("CANDOR_TOKEN", token);
    assertThat(other.run("forward", job, "0:80").code()).isOne();
    assertThat(other.run("exec", job, "--", "touch", "intruder").code()).isOne();
    assertThat(folder.resolve("intruder")).doesNotExist();
    assertThat(cluster.job(job).tasks().running()).isOne();
  }
}
