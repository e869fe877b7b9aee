package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.Step;
import dev.candor.model.attempt.Termination;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StepsTest extends WithTasks {
  private record Result(String stdout, String stderr, StepMessage.Ended end) {}

  private Step open(String job, StepMessage.Open request) throws InterruptedException {
    Step step = candor.step(job, null);
    step.send(request);
    assertThat(step.receive()).isInstanceOf(StepMessage.Started.class);
    return step;
  }

  private static StepMessage.Open sh(String script) {
    return StepMessage.Open.exec(List.of("sh", "-c", script));
  }

  private static void type(Step step, String text) throws InterruptedException {
    byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
    assertThat(step.write(bytes, 0, bytes.length)).isTrue();
  }

  private static Result finish(Step step) throws InterruptedException {
    StringBuilder[] streams = {null, new StringBuilder(), new StringBuilder()};
    try (step) {
      while (true) {
        switch (step.receive()) {
          case StepMessage.Bytes piece ->
              streams[piece.stream()].append(
                  new String(piece.bytes(), StandardCharsets.ISO_8859_1));
          case StepMessage.Ended end -> {
            return new Result(streams[1].toString(), streams[2].toString(), end);
          }
          default -> {}
        }
      }
    }
  }

  @Test
  void execCarriesAnyBytesSignalsAndTheExitCodeAndIsHungUpWithItsClient()
      throws InterruptedException {
    String job = submit("host", "env: {MODE: fast}", "sleep 600");
    eventually(() -> assertThat(attempts("host")).hasSize(1));

    assertThat(finish(open(job, sh("echo $MODE ${#CANDOR_STEP}; echo oops >&2; exit 7"))))
        .isEqualTo(new Result("fast 16\n", "oops\n", new StepMessage.Ended(7, null, null)));

    byte[] noise = new byte[3 << 20];
    new Random(1).nextBytes(noise);
    String input = new String(noise, StandardCharsets.ISO_8859_1);
    Step cat = open(job, StepMessage.Open.exec(List.of("cat")));
    Thread.ofVirtual()
        .start(
            new FutureTask<>(
                () -> {
                  type(cat, input);
                  cat.send(new StepMessage.Eof());
                  return null;
                }));
    assertThat(finish(cat).stdout().equals(input)).isTrue();

    Step sleeper = open(job, sh("sleep 500"));
    sleeper.send(new StepMessage.Signal(TaskSignal.TERM));
    assertThat(finish(sleeper).end().shellCode()).isEqualTo(143);

    open(job, sh("trap '' HUP; sleep 400")).close();
    eventually(
        () ->
            assertThat(
                    kubectl("exec", "-n", TASKS, podOf("host").replaceFirst(".*/", ""), "--", "ps"))
                .contains("sleep 600")
                .doesNotContain("sleep 400"));
    assertThat(candor.steps(job).all().value().items()).hasSize(4);
  }

  @Test
  void aShellHasATerminalAndItsJobEndsWithIt() throws InterruptedException {
    String job = submit("shell", "interactive: true", "sleep 600");
    Step shell =
        open(
            job,
            new StepMessage.Open(
                StepMessage.Kind.MAIN,
                List.of("sh"),
                new StepMessage.Resize(100, 30),
                "xterm",
                0,
                Map.of()));

    type(shell, "until [ \"$(stty size)\" = '40 120' ]; do sleep 0.1; done; echo $TERM; exit 5\n");
    shell.send(new StepMessage.Resize(120, 40));

    Result result = finish(shell);
    assertThat(result.stdout()).contains("xterm\r\n");
    assertThat(result.end().exitCode()).isEqualTo(5);
    assertThat(ended("shell").exitCode()).isEqualTo(5);
  }

  @Test
  void aShellDoesNotHoldUpACancel() throws InterruptedException {
    String job = submit("shell", "interactive: true, grace: 2m", "sleep 600");
    try (Step shell =
        open(
            job,
            new StepMessage.Open(
                StepMessage.Kind.MAIN,
                List.of("sh"),
                new StepMessage.Resize(80, 24),
                null,
                0,
                Map.of()))) {
      assertThat(shell.receive()).as("its prompt").isInstanceOf(StepMessage.Bytes.class);

      candor.cancel(job);

      assertThat(ended("shell").termination()).isEqualTo(Termination.CANCELLED);
    }
  }

  @Test
  void forwardReachesTheTasksOwnLoopback() throws InterruptedException {
    String job =
        submit(
            "web",
            "",
            "mkdir /site; seq 200000 >/site/index.html; httpd -p 127.0.0.1:8888 -h /site; echo ready; sleep 600");
    awaitReady("web");

    Step connection = open(job, StepMessage.Open.forward(8888));
    type(connection, "GET / HTTP/1.0\r\n\r\n");
    connection.send(new StepMessage.Eof());

    Result result = finish(connection);
    assertThat(result.stdout()).startsWith("HTTP/1.1 200").endsWith("\n199999\n200000\n");
    assertThat(result.end().message()).isNull();
    assertThat(finish(open(job, StepMessage.Open.forward(9))).end().message())
        .isEqualTo("nothing in the task listens on port 9");
  }
}
