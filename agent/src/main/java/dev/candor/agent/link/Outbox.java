package dev.candor.agent.link;

import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.step.StepChannel;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.step.StepMessage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The answers and the steps of one connection, whose messages leave in turn. It runs on the loop.
 */
final class Outbox {
  private record Outgoing(AgentMessage message, CompletableFuture<Boolean> taken) {}

  private final EventLoop loop;
  private final Runnable flush;
  private final Deque<Outgoing> waiting = new ArrayDeque<>();
  private final Map<Integer, StepRelay> steps = new HashMap<>();
  private boolean closed;

  Outbox(EventLoop loop, Runnable flush) {
    this.loop = loop;
    this.flush = flush;
  }

  /** For any thread. It completes once the message has left the line. */
  CompletableFuture<Boolean> send(AgentMessage message) {
    Outgoing outgoing = new Outgoing(message, new CompletableFuture<>());
    loop.post(
        () -> {
          if (closed) {
            outgoing.taken().complete(false);
          } else {
            waiting.add(outgoing);
            flush.run();
          }
        });
    return outgoing.taken();
  }

  Optional<AgentMessage> next() {
    Outgoing next = waiting.poll();
    if (next == null) {
      return Optional.empty();
    }
    next.taken().complete(true);
    if (next.message() instanceof StepTraffic(int step, StepMessage.Ended _)) {
      steps.remove(step);
    }
    return Optional.of(next.message());
  }

  void open(int step, CompletableFuture<StepChannel> starting) {
    steps.put(step, new StepRelay(starting, message -> send(new StepTraffic(step, message))));
  }

  void received(StepTraffic traffic) {
    StepRelay relay =
        traffic.message() instanceof StepMessage.Ended
            ? steps.remove(traffic.step())
            : steps.get(traffic.step());
    if (relay != null) {
      relay.received(traffic.message());
    }
  }

  /** No step outlasts its connection. */
  void close() {
    closed = true;
    steps
        .values()
        .forEach(
            relay ->
                relay.received(
                    StepMessage.Ended.because("its node lost the connection to the server")));
    steps.clear();
    waiting.forEach(outgoing -> outgoing.taken().complete(false));
    waiting.clear();
  }
}
