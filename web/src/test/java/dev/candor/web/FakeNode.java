package dev.candor.web;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.server.Server;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An agent on a real WebSocket that runs nothing. Its tasks last until they are stopped or told to
 * end.
 */
final class FakeNode implements WebSocket.Listener {
  private final Set<AttemptId> running = ConcurrentHashMap.newKeySet();
  private final StringBuilder parts = new StringBuilder();
  private final WebSocket socket;
  private volatile String fault;

  FakeNode(HttpClient http, Server server, String name, String resources) {
    socket =
        http.newWebSocketBuilder()
            .header("Authorization", "Bearer " + server.adminToken())
            .buildAsync(
                URI.create(server.address().toString().replace("http", "ws") + AgentMessage.PATH),
                this)
            .join();
    NodeSpec node =
        new NodeSpec(name, Resources.parse(resources), new TreeMap<>(), "", NodeAbilities.ALL);
    send(new AgentMessage.Hello(null, "identity of " + name, node, List.of()));
  }

  boolean runs(AttemptId id) {
    return running.contains(id);
  }

  void use(AttemptId id, Usage usage) {
    send(
        new AgentMessage.Report(
            List.of(new AgentMessage.Running(id, "/scratch", null, usage)), List.of(), fault));
  }

  void end(AttemptId id, Outcome outcome) {
    running.remove(id);
    send(
        new AgentMessage.Report(
            List.of(), List.of(new AgentMessage.Ended(id, outcome, "/scratch", 0, null)), fault));
  }

  void fallSick(String cause) {
    fault = cause;
    send(new AgentMessage.Report(List.of(), List.of(), fault));
  }

  void shutDown() {
    socket.sendClose(WebSocket.NORMAL_CLOSURE, AgentMessage.GOODBYE).join();
  }

  private synchronized void send(AgentMessage message) {
    socket.sendText(Json.MAPPER.writeValueAsString(message), true).join();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      ServerMessage message = Json.MAPPER.readValue(parts.toString(), ServerMessage.class);
      parts.setLength(0);
      if (message instanceof ServerMessage.Orders orders) {
        orders.launch().forEach(launch -> running.add(launch.id()));
        orders
            .stop()
            .forEach(stop -> end(stop.id(), Outcome.of(stop.termination(), stop.message())));
      } else if (message instanceof ServerMessage.ReadOutput read) {
        send(new AgentMessage.Output(read.request(), "", null));
      }
    }
    from.request(1);
    return null;
  }
}
