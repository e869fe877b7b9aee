package dev.candor.server.agents;

import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads an agent's message and checks that it is whole, before it can reach the scheduler. */
final class AgentMessages {
  private AgentMessages() {}

  /**
   * Reads one message.
   *
   * @throws JacksonException if it is not one
   * @throws IllegalArgumentException if a part is missing or malformed
   */
  static AgentMessage parse(String text) {
    AgentMessage message = Json.MAPPER.readValue(text, AgentMessage.class);
    require(message);
    switch (message) {
      case AgentMessage.Hello hello -> {
        require(hello.identity(), hello.node(), hello.attempts());
        require(hello.attempts().toArray());
        require(hello.node().abilities());
        if (!hello.node().taints().isEmpty()) {
          throw new IllegalArgumentException("only a node of Kubernetes has taints");
        }
      }
      case AgentMessage.Report report -> check(report);
      case AgentMessage.Output output -> {
        require(output.base64());
        var _ = Base64.getDecoder().decode(output.base64());
      }
      case AgentMessage.Signalled _ -> {}
      case StepTraffic traffic -> require(traffic.message());
    }
    return message;
  }

  static String cause(RuntimeException fault) {
    return Words.printable(
        String.valueOf(
            fault instanceof JacksonException json
                ? json.getOriginalMessage()
                : fault.getMessage()));
  }

  private static void check(AgentMessage.Report report) {
    require(report.running(), report.ended());
    require(report.running().toArray());
    require(report.ended().toArray());
    report.running().forEach(running -> require(running.id(), running.usage()));
    for (AgentMessage.Ended ended : report.ended()) {
      require(ended.id(), ended.outcome());
      require(ended.outcome().termination(), ended.outcome().message(), ended.outcome().usage());
    }
  }

  private static void require(@Nullable Object... parts) {
    if (Arrays.asList(parts).contains(null)) {
      throw new IllegalArgumentException("a required field is missing");
    }
  }
}
