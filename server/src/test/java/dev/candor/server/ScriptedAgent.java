package dev.candor.server;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** An agent on a real WebSocket that says only what a test tells it to. */
final class ScriptedAgent implements WebSocket.Listener {
  final BlockingQueue<ServerMessage> greetings = new LinkedBlockingQueue<>();
  final BlockingQueue<ServerMessage.Orders> orders = new LinkedBlockingQueue<>();
  final BlockingQueue<Launch> launches = new LinkedBlockingQueue<>();
  final BlockingQueue<StopOrder> stops = new LinkedBlockingQueue<>();
  final BlockingQueue<AttemptId> committed = new LinkedBlockingQueue<>();
  final BlockingQueue<ServerMessage.ReadOutput> reads = new LinkedBlockingQueue<>();
  volatile boolean reading = true;

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final StringBuilder parts = new StringBuilder();
  private final WebSocket socket;

  ScriptedAgent(Api api) {
    socket =
        api.http()
            .newWebSocketBuilder()
            .header("Authorization", "Bearer " + api.token())
            .header(AgentMessage.LEADER_ONLY, "false")
            .buildAsync(
                URI.create(api.address().toString().replace("http", "ws") + AgentMessage.PATH),
                this)
            .join();
  }

  /** Connects as this node, and is welcomed. */
  static ScriptedAgent join(Api api, String name, String resources, AttemptId... attempts) {
    ScriptedAgent agent = new ScriptedAgent(api);
    assertThat(agent.hello(null, "identity of " + name, name, resources, attempts))
        .isInstanceOf(ServerMessage.Welcome.class);
    return agent;
  }

  ServerMessage hello(
      String cluster, String identity, String name, String resources, AttemptId... attempts) {
    NodeSpec node =
        new NodeSpec(name, Resources.parse(resources), new TreeMap<>(), "", NodeAbilities.ALL);
    send(new AgentMessage.Hello(cluster, identity, node, List.of(attempts)));
    return next(greetings);
  }

  void send(AgentMessage message) {
    sendText(Json.MAPPER.writeValueAsString(message));
  }

  synchronized void sendText(String text) {
    socket.sendText(text, true).join();
  }

  Launch launch() {
    return next(launches);
  }

  /** Reports an end, and waits until it is committed. */
  void end(AttemptId id, Termination termination) {
    report(
        new AgentMessage.Ended(
            id, Outcome.of(termination, termination.code()), "/scratch", 0, null));
    assertThat(next(committed)).isEqualTo(id);
  }

  void report(AgentMessage.Ended... ended) {
    send(new AgentMessage.Report(List.of(), List.of(ended), null));
  }

  /** Runs this many attempts to success. */
  void succeed(int attempts) {
    for (int i = 0; i < attempts; i++) {
      report(
          new AgentMessage.Ended(
              launch().id(), Outcome.of(Termination.SUCCEEDED, ""), null, 0, null));
    }
  }

  void breakConnection() {
    socket.abort();
  }

  void shutDown() {
    socket.sendClose(WebSocket.NORMAL_CLOSURE, AgentMessage.GOODBYE).join();
  }

  void shutDownUnlessClosed() {
    var _ = socket.sendClose(WebSocket.NORMAL_CLOSURE, AgentMessage.GOODBYE);
    awaitClosed();
  }

  void awaitClosed() {
    assertThat(closed).succeedsWithin(Running.PATIENCE);
  }

  static <T> T next(BlockingQueue<T> queue) {
    try {
      return requireNonNull(
          queue.poll(Running.PATIENCE.toSeconds(), TimeUnit.SECONDS), "nothing came");
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      ServerMessage message = Json.MAPPER.readValue(parts.toString(), ServerMessage.class);
      parts.setLength(0);
      switch (message) {
        case ServerMessage.Welcome _, ServerMessage.Refused _ -> greetings.add(message);
        case ServerMessage.Signal _, ServerMessage.OpenStep _, StepTraffic _ -> {}
        case ServerMessage.ReadOutput read -> reads.add(read);
        case ServerMessage.Orders given -> {
          orders.add(given);
          launches.addAll(given.launch());
          stops.addAll(given.stop());
          committed.addAll(given.committed());
        }
      }
    }
    if (reading) {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    closed.complete(true);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable failure) {
    closed.complete(true);
  }
}
