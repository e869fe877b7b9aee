package dev.candor.bench.scale;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.model.protocol.Heartbeats;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent with no machine. Its attempts run until they are stopped, or told to succeed. */
final class SimulatedAgent {
  private static final long FIRST_HEARTBEAT_MILLIS = 5_000;

  private record Result(Ended ended, CompletableFuture<Boolean> committed) {}

  private final Fleet fleet;
  private final NodeSpec node;
  private final SequencedSet<AttemptId> running = new LinkedHashSet<>();
  private final Map<AttemptId, Result> results = new HashMap<>();
  private @Nullable String cluster;
  private @Nullable Wire welcomed;
  private long heartbeatMillis = FIRST_HEARTBEAT_MILLIS;
  private long beatAt;
  private long heard;

  SimulatedAgent(Fleet fleet, NodeSpec node) {
    this.fleet = fleet;
    this.node = node;
  }

  /** Keeps connected until the thread is interrupted. */
  void run() {
    try {
      while (true) {
        // Agents are not in step, neither in dialling nor in their heartbeats.
        Thread.sleep(ThreadLocalRandom.current().nextLong(fleet.spreadMillis()));
        try (Wire wire = new Wire(new Socket(fleet.server().getHost(), fleet.server().getPort()))) {
          wire.upgrade(fleet.server(), fleet.token());
          converse(wire);
        } catch (IOException _) {
          disconnected();
        }
      }
    } catch (InterruptedException _) {
      // The benchmark is over.
    }
  }

  private void converse(Wire wire) throws IOException {
    wire.send(hello());
    beatAt = now() + ThreadLocalRandom.current().nextLong(heartbeatMillis);
    while (true) {
      ServerMessage message = wire.receive(beatAt - now()).orElse(null);
      if (message != null) {
        obey(wire, message);
      }
      if (now() >= beatAt) {
        beatAt = now() + Heartbeats.delay(heartbeatMillis, System.currentTimeMillis());
        beat();
      }
    }
  }

  private synchronized AgentMessage hello() {
    List<AttemptId> known = Stream.concat(running.stream(), results.keySet().stream()).toList();
    return new AgentMessage.Hello(cluster, "identity of " + node.name(), node, known);
  }

  private synchronized void beat() throws IOException {
    report(List.of(), List.of());
  }

  private synchronized void obey(Wire wire, ServerMessage message) throws IOException {
    switch (message) {
      case ServerMessage.Welcome welcome -> {
        cluster = welcome.cluster();
        welcomed = wire;
        report(running, results.values().stream().map(Result::ended).toList());
      }
      case ServerMessage.Signal _, ServerMessage.OpenStep _, StepTraffic _ -> {}
      case ServerMessage.Orders orders -> obey(orders);
      case ServerMessage.Refused refused -> fleet.refused(refused.message());
      case ServerMessage.ReadOutput read ->
          wire.send(new AgentMessage.Output(read.request(), "", null));
    }
  }

  private void obey(ServerMessage.Orders orders) throws IOException {
    if (heartbeatMillis != orders.heartbeatMillis()) {
      heartbeatMillis = orders.heartbeatMillis();
      beatAt = now() + ThreadLocalRandom.current().nextLong(heartbeatMillis);
    }
    if (orders.heard() > heard) {
      heard = orders.heard();
      fleet.answered(now() - heard);
    }
    for (AttemptId id : orders.committed()) {
      Optional.ofNullable(results.remove(id)).ifPresent(done -> done.committed().complete(true));
    }
    List<AttemptId> started = new ArrayList<>();
    for (Launch launch : orders.launch()) {
      if (!results.containsKey(launch.id()) && running.add(launch.id())) {
        started.add(launch.id());
      }
    }
    List<Ended> stopped =
        orders.stop().stream()
            .map(stop -> end(stop.id(), Outcome.of(stop.termination(), stop.message())).ended())
            .toList();
    if (!started.isEmpty() || !stopped.isEmpty()) {
      fleet.changed();
      report(started, stopped);
    }
  }

  private Result end(AttemptId id, Outcome outcome) {
    running.remove(id);
    return results.computeIfAbsent(
        id, _ -> new Result(new Ended(id, outcome, "/", 0, null), new CompletableFuture<>()));
  }

  private void report(Collection<AttemptId> started, List<Ended> ended) throws IOException {
    if (welcomed != null) {
      List<Running> news =
          started.stream().map(id -> new Running(id, "/", null, Usage.UNMEASURED)).toList();
      welcomed.send(new AgentMessage.Report(news, ended, null, now()));
    }
  }

  /** Has its oldest attempt succeed, if it runs any. The future is done once that is committed. */
  synchronized Optional<CompletableFuture<Boolean>> succeed() {
    if (running.isEmpty()) {
      return Optional.empty();
    }
    Result result = end(running.getFirst(), Outcome.of(Termination.SUCCEEDED, ""));
    try {
      report(List.of(), List.of(result.ended()));
    } catch (IOException _) {
      // It is sent again after the next welcome.
    }
    return Optional.of(result.committed());
  }

  private synchronized void disconnected() {
    welcomed = null;
  }

  synchronized boolean isWelcomed() {
    return welcomed != null;
  }

  synchronized int running() {
    return running.size();
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
