package dev.candor.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A node on which every attempt succeeds at once. A real agent would make cgroups and start
 * processes, which a training in the background has no business doing.
 */
final class PretendNode implements WebSocket.Listener, AutoCloseable {
  static final String NAME = "pretend";

  private static final Outcome SUCCESS =
      new Outcome(Termination.SUCCEEDED, 0, null, "", new Usage(0.5, 1L << 20, null, 0.1), null);

  private final HttpClient http = HttpClient.newHttpClient();
  private final StringBuilder parts = new StringBuilder();
  private final WebSocket socket;
  private CompletableFuture<WebSocket> sent;

  PretendNode(URI server, String token) {
    sent =
        http.newWebSocketBuilder()
            .header("Authorization", "Bearer " + token)
            .buildAsync(URI.create("ws://" + server.getAuthority() + AgentMessage.PATH), this);
    socket = sent.join();
    NodeSpec node =
        new NodeSpec(
            NAME, Resources.parse("cpu=4,memory=8Gi"), new TreeMap<>(), "", NodeAbilities.ALL);
    send(new AgentMessage.Hello(null, NAME, node, List.of()));
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      answer(Json.MAPPER.readValue(parts.toString(), ServerMessage.class));
      parts.setLength(0);
    }
    from.request(1);
    return null;
  }

  private void answer(ServerMessage message) {
    switch (message) {
      case ServerMessage.Signal _, ServerMessage.OpenStep _, StepTraffic _ -> {}
      case ServerMessage.Welcome _ -> report(List.of());
      case ServerMessage.Refused refused -> throw new IllegalStateException(refused.message());
      case ServerMessage.Orders orders -> {
        if (!orders.launch().isEmpty()) {
          report(orders.launch());
        }
      }
      case ServerMessage.ReadOutput read -> {
        byte[] output = (read.offset() == 0 ? "hello\n" : "").getBytes(UTF_8);
        send(
            new AgentMessage.Output(
                read.request(), Base64.getEncoder().encodeToString(output), null));
      }
    }
  }

  private void report(List<Launch> launches) {
    List<AgentMessage.Ended> ends =
        launches.stream()
            .map(launch -> new AgentMessage.Ended(launch.id(), SUCCESS, "/", 0, null, false))
            .toList();
    send(new AgentMessage.Report(List.of(), ends, null));
  }

  private synchronized void send(AgentMessage message) {
    sent = sent.thenCompose(open -> open.sendText(Json.MAPPER.writeValueAsString(message), true));
  }

  @Override
  public void close() {
    socket.abort();
    http.shutdownNow();
  }
}
