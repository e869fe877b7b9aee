package dev.candor.agent.link;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Linux;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.ReadOutput;
import dev.candor.model.protocol.ServerMessage.Refused;
import dev.candor.model.protocol.ServerMessage.Welcome;
import dev.candor.model.text.Durations;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The protocol on one connection: hello, welcome, and then orders, reports and output. */
final class Session implements Socket.Listener {
  private static final long FIRST_HEARTBEAT_MILLIS = 1_000;
  private static final long WELCOME_PATIENCE_MILLIS = 15_000;
  private static final long LEAST_PATIENCE_MILLIS = 5_000;
  private static final int UNANSWERED_HEARTBEATS = 3;

  private final Loop loop;
  private final Link link;
  private final Attempts attempts;
  private final OutputReader reader;
  private final Socket socket;
  private final Deque<Output> answers = new ArrayDeque<>();
  private @Nullable Hello hello;
  private @Nullable Welcome welcome;
  private long helloSentAt;
  private long epoch = Long.MIN_VALUE;
  private long sequence;
  private Loop.Timer heartbeat = Loop.Timer.NONE;
  private long heartbeatMillis = FIRST_HEARTBEAT_MILLIS;
  private boolean heartbeatIsDue;

  /** Counted in heartbeats, so that a pause of this process does not pass for the server's. */
  private long silentMillis;

  Session(Loop loop, Link link, Attempts attempts, OutputReader reader) {
    this.loop = loop;
    this.link = link;
    this.attempts = attempts;
    this.reader = reader;
    this.socket = new Socket(loop, this);
  }

  void open(WebSocket.Builder builder, URI address, Hello greeting) {
    hello = greeting;
    scheduleHeartbeat();
    socket.open(builder, address);
  }

  boolean isWelcomed() {
    return welcome != null;
  }

  void flush() {
    socket.flush();
  }

  @Override
  public Optional<AgentMessage> next() {
    if (welcome == null) {
      Optional<AgentMessage> first = Optional.ofNullable(hello);
      if (hello != null) {
        helloSentAt = Linux.millisSinceBoot();
      }
      hello = null;
      return first;
    }
    if (heartbeatIsDue) {
      heartbeatIsDue = false;
      return Optional.of(attempts.heartbeat());
    }
    Optional<Report> report = attempts.takeNews();
    return report.isPresent() ? Optional.of(report.get()) : Optional.ofNullable(answers.poll());
  }

  @Override
  public void received(ServerMessage message) {
    silentMillis = 0;
    switch (message) {
      case Welcome first -> welcomed(first);
      case Refused(String reason) -> link.refused(reason);
      case Orders orders -> obey(orders);
      case ReadOutput request ->
          reader.read(
              request,
              attempts.hasTraceOf(request.id()),
              answer -> loop.post(() -> answer(answer)));
    }
  }

  private void welcomed(Welcome first) {
    if (link.admit(first)) {
      welcome = first;
      attempts.repeatAll();
      flush();
    }
  }

  private void obey(Orders orders) {
    if (welcome == null
        || !orders.cluster().equals(welcome.cluster())
        || (orders.epoch() == epoch && orders.sequence() <= sequence)
        || !link.advanceTo(orders.epoch())) {
      return;
    }
    epoch = orders.epoch();
    sequence = orders.sequence();
    if (orders.heartbeatMillis() > 0 && orders.heartbeatMillis() != heartbeatMillis) {
      heartbeatMillis = orders.heartbeatMillis();
      scheduleHeartbeat();
    }
    attempts.obey(orders, leaseEnd(orders));
  }

  /**
   * Until when no attempt is replaced, less the time to kill one. It counts from the sending of
   * what the server has heard, since the answer may have been long on its way.
   */
  private long leaseEnd(Orders orders) {
    long timeout = orders.nodeTimeoutMillis();
    return Math.max(helloSentAt, orders.heard()) + timeout - timeout / 8;
  }

  private void answer(Output output) {
    answers.add(output);
    flush();
  }

  private void scheduleHeartbeat() {
    heartbeat.cancel();
    heartbeat = loop.after(heartbeatMillis, this::beat);
  }

  private void beat() {
    long patience =
        welcome == null
            ? WELCOME_PATIENCE_MILLIS
            : Math.max(LEAST_PATIENCE_MILLIS, UNANSWERED_HEARTBEATS * heartbeatMillis);
    if (silentMillis >= patience) {
      failed(new IOException("no answer for " + Durations.format(silentMillis)));
      return;
    }
    silentMillis += heartbeatMillis;
    heartbeatIsDue = true;
    attempts.observeAll();
    scheduleHeartbeat();
    flush();
  }

  @Override
  public void failed(Throwable cause) {
    link.failed(cause);
  }

  void abort() {
    heartbeat.cancel();
    socket.abort();
  }

  CompletableFuture<?> sayGoodbye() {
    heartbeat.cancel();
    return socket.sayGoodbye();
  }
}
