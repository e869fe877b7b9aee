package dev.candor.agent.link;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.Heartbeats;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.ReadOutput;
import dev.candor.model.protocol.ServerMessage.Refused;
import dev.candor.model.protocol.ServerMessage.Welcome;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.text.Durations;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The protocol on one connection: hello, welcome, and then orders, reports, output and steps. */
final class Session implements Wire.Listener {
  private static final long FIRST_HEARTBEAT_MILLIS = 1_000;
  private static final long WELCOME_PATIENCE_MILLIS = 15_000;
  private static final long LEAST_PATIENCE_MILLIS = 5_000;
  private static final int UNANSWERED_HEARTBEATS = 3;

  /** The server answers every report, so after this long it may have been replaced. */
  private static final long DOUBT_MILLIS = 2_000;

  /** Longer, since all of a cluster's agents say hello at once. */
  private static final long HELLO_DOUBT_MILLIS = 5_000;

  private final EventLoop loop;
  private final Link link;
  private final Attempts attempts;
  private final OutputReader reader;
  private final URI address;
  private final Wire wire;
  private final Outbox outbox;
  private @Nullable Hello hello;
  private @Nullable Welcome welcome;
  private long helloSentAt;
  private long epoch = Long.MIN_VALUE;
  private long sequence;
  private Loop.Timer heartbeat = Loop.Timer.NONE;
  private long heartbeatMillis = FIRST_HEARTBEAT_MILLIS;
  private boolean heartbeatIsDue;
  private Loop.@Nullable Timer doubt;
  private boolean isDoubted;

  /** Counted in heartbeats, so that a pause of this process does not pass for the server's. */
  private long silentMillis;

  Session(
      EventLoop loop,
      Link link,
      Attempts attempts,
      OutputReader reader,
      Dialer dialer,
      URI address) {
    this.loop = loop;
    this.link = link;
    this.attempts = attempts;
    this.reader = reader;
    this.address = address;
    this.outbox = new Outbox(loop, this::flush);
    this.wire = dialer.dial(address, link.wantsLeaderOnly(), loop, this);
    scheduleHeartbeat();
  }

  URI address() {
    return address;
  }

  @Override
  public void opened() {
    hello = link.adopt(this);
    expectAnswer(HELLO_DOUBT_MILLIS);
    flush();
  }

  boolean isWelcomed() {
    return welcome != null;
  }

  void flush() {
    wire.flush();
  }

  @Override
  public Optional<AgentMessage> next() {
    if (welcome == null) {
      Optional<AgentMessage> first = Optional.ofNullable(hello);
      if (hello != null) {
        helloSentAt = loop.millisSinceBoot();
      }
      hello = null;
      return first;
    }
    if (heartbeatIsDue) {
      heartbeatIsDue = false;
      return Optional.of(attempts.heartbeat());
    }
    Optional<Report> report = attempts.takeNews();
    if (report.isEmpty()) {
      return outbox.next();
    }
    expectAnswer(DOUBT_MILLIS);
    return Optional.of(report.get());
  }

  private void expectAnswer(long withinMillis) {
    if (doubt == null) {
      doubt =
          loop.after(
              withinMillis,
              () -> {
                isDoubted = true;
                link.lookElsewhere();
              });
    }
  }

  private void expectNothing() {
    if (doubt != null) {
      doubt.cancel();
      doubt = null;
    }
  }

  @Override
  public void received(ServerMessage message) {
    silentMillis = 0;
    expectNothing();
    if (isDoubted) {
      isDoubted = false;
      link.stay();
    }
    switch (message) {
      case Welcome first -> welcomed(first);
      case Refused(String reason) -> link.refused(this, reason);
      case Orders orders -> obey(orders);
      case ReadOutput request ->
          reader.read(request, attempts.hasTraceOf(request.id()), this::answer);
      case ServerMessage.Signal signal -> {
        if (isCurrent()) {
          attempts.signal(signal.ids(), signal.signal());
          answer(new AgentMessage.Signalled(signal.request()));
        }
      }
      case ServerMessage.OpenStep step -> {
        if (isCurrent()) {
          outbox.open(step.step(), link.startStep(step));
        }
      }
      case StepTraffic traffic -> outbox.received(traffic);
    }
  }

  private void welcomed(Welcome first) {
    if (link.admit(this, first)) {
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
    // It counts from the sending of what the server has heard, since the answer may have been long
    // on its way, and leaves time to halt a task.
    long leaseMillis = orders.nodeTimeoutMillis() - orders.nodeTimeoutMillis() / 8;
    long leaseEnd = Math.max(helloSentAt, orders.heard()) + leaseMillis;
    link.leaseExtension().answered(leaseEnd, leaseMillis, welcome.alone());
    attempts.obey(orders, leaseEnd);
  }

  /** Whether its server has been admitted, and no later one seen. */
  private boolean isCurrent() {
    return welcome != null && link.advanceTo(welcome.epoch());
  }

  private void answer(AgentMessage message) {
    var _ = outbox.send(message);
  }

  private void scheduleHeartbeat() {
    heartbeat.cancel();
    heartbeat = loop.after(Heartbeats.delay(heartbeatMillis, loop.wallMillis()), this::beat);
  }

  private void beat() {
    long patience =
        welcome == null
            ? WELCOME_PATIENCE_MILLIS
            : Math.max(LEAST_PATIENCE_MILLIS, UNANSWERED_HEARTBEATS * heartbeatMillis);
    if (silentMillis >= patience) {
      if (isWelcomed()) {
        link.leaseExtension().silenced();
      }
      failed(new IOException("no answer for " + Durations.format(silentMillis)));
      return;
    }
    silentMillis += heartbeatMillis;
    heartbeatIsDue = true;
    if (welcome != null) {
      expectAnswer(DOUBT_MILLIS);
    }
    attempts.observeAll();
    scheduleHeartbeat();
    flush();
  }

  @Override
  public void failed(Throwable cause) {
    link.failed(this, cause);
  }

  void abort() {
    heartbeat.cancel();
    expectNothing();
    outbox.close();
    wire.abort();
  }

  CompletableFuture<?> sayGoodbye() {
    heartbeat.cancel();
    outbox.close();
    return wire.sayGoodbye();
  }
}
