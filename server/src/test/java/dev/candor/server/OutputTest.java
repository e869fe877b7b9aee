package dev.candor.server;

import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutputTest extends Running {
  private static final String LONG = "0123456789".repeat(60_000);

  private ScriptedAgent agent;

  @BeforeEach
  void runOneOfTwoTasks() {
    agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    admin.submit("{command: x, count: 2}");
  }

  @Test
  void stdoutComesWholeAndThenStderr() {
    CompletableFuture<Api.Answer> both = ask("");
    serve(LONG, 3);
    serve("<b>oops", 1);
    assertThat(both.join().text()).isEqualTo(LONG + "<b>oops");
    assertThat(both.join().response().headers().firstValue("X-Content-Type-Options"))
        .contains("nosniff");

    CompletableFuture<Api.Answer> tail = ask("?stream=stderr&offset=3&attempt=1");
    assertThat(serve("<b>oops", 1).stream()).isEqualTo(OutputStreamName.STDERR);
    assertThat(tail.join().text()).isEqualTo("oops");
  }

  @Test
  void outputThatCannotBeHadSaysWhy() {
    assertThat(ask("?task=1").join().problem(404).detail())
        .isEqualTo("task 1 of job 1 has not started");
    assertThat(ask("?attempt=2").join().problem(404).detail()).endsWith("has no attempt 2");

    CompletableFuture<Api.Answer> unreadable = ask("");
    serve("some", 1);
    agent.send(new AgentMessage.Output(next(agent.reads).request(), "", "disk on fire"));
    assertThat(unreadable.join().problem(404).detail()).contains("disk on fire");

    agent.breakConnection();
    assertThat(ask("").join().problem(503).detail()).contains("n1", "not connected");
  }

  @Test
  void outputThatIsCutOffDoesNotPassForWhole() {
    CompletableFuture<Api.Answer> answer = ask("");
    serve(LONG, 1);
    next(agent.reads);
    agent.breakConnection();

    assertThatThrownBy(answer::join).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void aGapIsToldInAHeaderToAFollowerAndInALineToAReader() {
    CompletableFuture<Api.Answer> followed = ask("?stream=stdout");
    answerAfterGap(7, "rest");
    assertThat(followed.join().text()).isEqualTo("rest");
    assertThat(followed.join().response().headers().firstValue("Candor-Dropped-Bytes"))
        .contains("7");

    CompletableFuture<Api.Answer> upToGap = ask("?stream=stdout");
    int first = serve(LONG, 1).limit();
    answerAfterGap(7, "rest");
    assertThat(upToGap.join().text()).isEqualTo(LONG.substring(0, first));

    CompletableFuture<Api.Answer> read = ask("");
    answerAfterGap(7, "rest");
    serve("", 1);
    assertThat(read.join().text()).isEqualTo("[candor: 7 bytes of output dropped here]\nrest");
  }

  @Test
  void anAttemptThatItsNodeDoesNotKnowIsYetToLaunchOrLongGone() {
    CompletableFuture<Api.Answer> early = ask("?stream=stdout");
    agent.send(new AgentMessage.Output(next(agent.reads).request(), "", 0, true, null));
    assertThat(early.join().status()).isEqualTo(200);

    AttemptId id = agent.launch().id();
    reportOutput(id);
    agent.send(new AgentMessage.Output(next(agent.reads).request(), "", 0, true, null));
    assertThat(next(agent.committed)).isEqualTo(id);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("cannot give the output");
    CompletableFuture<Api.Answer> late = ask("");
    agent.send(new AgentMessage.Output(next(agent.reads).request(), "", 0, true, null));
    assertThat(late.join().problem(410).detail()).contains("no longer keeps");
  }

  @Test
  void theNextTaskStartsBeforeTheCopyAndTheResultIsConfirmedAfterIt() {
    AttemptId id = agent.launch().id();
    reportOutput(id);
    assertThat(agent.launch().id().task()).isEqualTo(1);
    assertThat(agent.committed).isEmpty();

    // A copy that a restart cuts short begins again, since the agent repeats its result.
    serve("out", 1);
    restart();
    agent = ScriptedAgent.join(admin, "n1", "cpu=1", id);
    reportOutput(id);
    serve("out", 2);
    serve("", 1);
    assertThat(next(agent.committed)).isEqualTo(id);
    agent.breakConnection();
    assertThat(ask("").join().text()).isEqualTo("out");
  }

  /** As an agent of the first release does, which never says that an attempt was silent. */
  private void reportOutput(AttemptId id) {
    var ended = new AgentMessage.Ended(id, Outcome.of(Termination.SUCCEEDED, ""), null, 0, null);
    String report =
        Json.MAPPER.writeValueAsString(new AgentMessage.Report(List.of(), List.of(ended), null));
    agent.sendText(report.replace(",\"silent\":true", ""));
  }

  private void answerAfterGap(long dropped, String text) {
    agent.send(
        new AgentMessage.Output(
            next(agent.reads).request(),
            Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)),
            dropped,
            false,
            null));
  }

  private CompletableFuture<Api.Answer> ask(String query) {
    return CompletableFuture.supplyAsync(() -> admin.get("/v1/jobs/1/logs" + query));
  }

  private ServerMessage.ReadOutput serve(String content, int parts) {
    ServerMessage.ReadOutput read = null;
    for (int i = 0; i < parts; i++) {
      read = next(agent.reads);
      int from = (int) read.offset();
      String part = content.substring(from, Math.min(content.length(), from + read.limit()));
      agent.send(
          new AgentMessage.Output(
              read.request(),
              Base64.getEncoder().encodeToString(part.getBytes(StandardCharsets.UTF_8)),
              null));
    }
    return read;
  }
}
