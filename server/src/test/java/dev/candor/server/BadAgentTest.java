package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever one agent leaves out or makes up, the server and the other agents go on. */
class BadAgentTest extends Running {
  private static final List<String> ODD =
      List.of(
          "null",
          "-1",
          "9223372036854775807",
          "\"\"",
          "\"\\u0000\"",
          "[null]",
          "{}",
          "{\"x\": null}",
          "\"preempted\"");

  @Test
  void noChangeToOneFieldOfAMessageMakesTheServerLoadAgain() {
    ScriptedAgent sound = ScriptedAgent.join(admin, "sound", "licence=1");
    int tried = 0;
    for (boolean inHello : List.of(true, false)) {
      for (JsonPointer field :
          fields(inHello ? hello("n") : report(new AttemptId(1, 0, 1, 1)), JsonPointer.empty())) {
        for (String value : ODD) {
          String node = "n" + ++tried;
          ScriptedAgent agent = new ScriptedAgent(admin);
          if (inHello) {
            agent.sendText(changed(hello(node), field, value));
            ScriptedAgent.next(agent.greetings);
          } else {
            agent.sendText(hello(node).toString());
            admin.submit("{command: x, node_selector: {name: %s}}".formatted(node));
            agent.sendText(changed(report(agent.launch().id()), field, value));
          }
          agent.shutDownUnlessClosed();
        }
      }
    }

    admin.submit("{command: x, resources: {cpu: 0, licence: 1}}");
    sound.end(sound.launch().id(), Termination.SUCCEEDED);
    assertThat(logs.takeWarnings()).noneMatch(line -> line.startsWith("ERROR"));
  }

  private static JsonNode hello(String name) {
    NodeSpec node =
        new NodeSpec(
            name,
            Resources.parse("cpu=1"),
            new TreeMap<>(Map.of("name", name)),
            "here",
            new NodeAbilities("docker", List.of("memory")));
    return Json.MAPPER.valueToTree(
        new AgentMessage.Hello(null, name, node, List.of(new AttemptId(9, 0, 1, 1))));
  }

  private static JsonNode report(AttemptId id) {
    Usage usage = new Usage(1.0, 1L, 1L, 1.0, 1.0, 1.0, 1L, 1.0);
    Outcome outcome = new Outcome(Termination.FAILED, 1, 1, "why", usage, "tail", Missing.FOLDER);
    return Json.MAPPER.valueToTree(
        new AgentMessage.Report(
            List.of(new AgentMessage.Running(id, "/w", 1L, usage)),
            List.of(new AgentMessage.Ended(id, outcome, "/w", 1, 1L)),
            "fault",
            1));
  }

  private static List<JsonPointer> fields(JsonNode node, JsonPointer at) {
    List<JsonPointer> all = new ArrayList<>();
    if (node.isArray() && !node.isEmpty()) {
      all.addAll(fields(node.get(0), at.appendIndex(0)));
    }
    for (String name : node.propertyNames()) {
      all.add(at.appendProperty(name));
      all.addAll(fields(node.get(name), at.appendProperty(name)));
    }
    return all;
  }

  private static String changed(JsonNode message, JsonPointer field, String value) {
    ((ObjectNode) message.at(field.head()))
        .set(field.last().getMatchingProperty(), Json.MAPPER.readTree(value));
    return message.toString();
  }
}
