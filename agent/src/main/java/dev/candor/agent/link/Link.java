package dev.candor.agent.link;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.disk.DataFolder;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.step.StepChannel;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.Welcome;
import dev.candor.model.resource.Quantities;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a session open with the server that leads, and logs an outage once however many tries it
 * takes. A server that is slow to answer is left only when another takes the connection, so a busy
 * leader keeps its agents and a frozen one loses them. It runs on the loop.
 */
public final class Link {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  private static final long LATER_SERVER_PATIENCE_MILLIS = 5_000;

  private final EventLoop loop;
  private final Search search;
  private final LeaseExtension leaseExtension;
  private final DataFolder data;
  private final NodeSpec node;
  private final Attempts attempts;
  private final Function<ServerMessage.OpenStep, CompletableFuture<StepChannel>> steps;
  private final Listener listener;
  private @Nullable Session session;
  private long newestEpoch = Long.MIN_VALUE;
  private @Nullable Long firstRefusedAt;
  private boolean outageIsLogged;
  private boolean ended;

  /** Hears, on the loop, how the server takes the agent. */
  public interface Listener {
    void welcomed();

    /** Trying again would not help, so the link has stopped. */
    void refused(String sentence);
  }

  public Link(
      EventLoop loop,
      Dialer dialer,
      DataFolder data,
      NodeSpec node,
      Attempts attempts,
      OutputReader reader,
      Function<ServerMessage.OpenStep, CompletableFuture<StepChannel>> steps,
      RandomGenerator random,
      Listener listener) {
    this.loop = loop;
    this.data = data;
    this.node = node;
    this.attempts = attempts;
    this.steps = steps;
    this.search =
        new Search(
            loop,
            dialer.addresses(),
            random,
            address -> new Session(loop, this, attempts, reader, dialer, address));
    this.listener = listener;
    this.leaseExtension = new LeaseExtension(loop, dialer, attempts);
  }

  public void start() {
    // Behind the steps that are already waiting, so that their news shares the message.
    attempts.onNews(() -> loop.post(this::flush));
    if (!ended) {
      search.begin();
    }
  }

  public boolean isConnected() {
    return session != null && session.isWelcomed();
  }

  /**
   * A server has taken this connection. The last one ends before the hello is made, so that no
   * order can arrive that the hello does not know of.
   */
  Hello adopt(Session opened) {
    search.stop(opened);
    if (session != null) {
      log(session, Outage.of(new IOException("it did not answer, and another server did")));
    }
    drop();
    session = opened;
    return new Hello(data.cluster(), data.identity(), node, attempts.known());
  }

  /** A relay is the last resort, for a leader that is at none of the agent's addresses. */
  boolean wantsLeaderOnly() {
    return session != null || !search.hasLongFailedEverywhere();
  }

  CompletableFuture<StepChannel> startStep(ServerMessage.OpenStep step) {
    return steps.apply(step);
  }

  LeaseExtension leaseExtension() {
    return leaseExtension;
  }

  void lookElsewhere() {
    search.resume(session);
  }

  void stay() {
    search.succeeded();
  }

  private void flush() {
    if (session != null) {
      session.flush();
    }
  }

  /** Whether to obey the server that sent this. If not, the session is over. */
  boolean admit(Session from, Welcome welcome) {
    try {
      if (data.cluster() == null) {
        data.join(welcome.cluster());
      }
    } catch (IOException e) {
      end(
          "cannot write to the data folder ("
              + FileErrors.describe(e)
              + "); give another with --data");
      return false;
    }
    if (!welcome.cluster().equals(data.cluster())) {
      end(
          "the data folder %s belongs to another cluster than the server at %s; give a new folder with --data"
              .formatted(data.path(), from.address()));
      return false;
    }
    if (!advanceTo(welcome.epoch()) && !settlesFor(welcome.epoch())) {
      failed(from, new IOException("it has been replaced by a later server"));
      return false;
    }
    LOG.info(
        "node {} is connected to {}, offering {}",
        node.name(),
        from.address(),
        Quantities.words(node.resources()));
    search.succeeded();
    firstRefusedAt = null;
    outageIsLogged = false;
    listener.welcomed();
    return true;
  }

  /** If no later server is to be found, that one had its clock ahead, and this one was restored. */
  private boolean settlesFor(long epoch) {
    long now = loop.millisSinceBoot();
    firstRefusedAt = firstRefusedAt == null ? now : firstRefusedAt;
    if (now - firstRefusedAt < LATER_SERVER_PATIENCE_MILLIS) {
      return false;
    }
    newestEpoch = epoch;
    return true;
  }

  /** False if a later epoch has been seen. */
  boolean advanceTo(long epoch) {
    newestEpoch = Math.max(newestEpoch, epoch);
    return epoch == newestEpoch;
  }

  void refused(Session from, String reason) {
    end(
        "the server at %s refuses this agent: %s"
            .formatted(from.address(), Words.printable(reason)));
  }

  void failed(Session from, Throwable cause) {
    int status = Outage.status(cause).orElse(0);
    if ((status == 401 || status == 403) && session == null) {
      refused(
          from,
          (status == 401 ? "it does not know the token" : "the token is not an agent's")
              + "; set CANDOR_TOKEN to one from `candor token create --user NAME --role agent`");
      return;
    }
    from.abort();
    search.failed(from);
    if (session == null || session.equals(from)) {
      log(from, Outage.of(cause));
      session = null;
      leaseExtension.disconnected();
    }
    search.resume(session);
  }

  private void log(Session from, Outage outage) {
    if (from.isWelcomed()) {
      LOG.warn(
          "lost the server at {} ({}); the agent keeps its tasks, and reconnects",
          from.address(),
          outage.cause());
      outageIsLogged = true;
    } else if (!outageIsLogged && search.hasFailedEverywhere()) {
      LOG.warn(
          "cannot reach the server at {} ({}), and will keep trying; {}",
          from.address(),
          outage.cause(),
          outage.advice());
      outageIsLogged = true;
    }
  }

  private void end(String sentence) {
    leave();
    listener.refused(sentence);
  }

  private void drop() {
    if (session != null) {
      session.abort();
      session = null;
    }
  }

  /** Ends the connection with no goodbye, so that the node stays up for the next agent. */
  public void leave() {
    ended = true;
    leaseExtension.stop();
    search.stop(null);
    drop();
  }

  /** Completes when the server has heard it, and at once if there is none. Then {@link #leave}. */
  public CompletableFuture<?> sayGoodbye() {
    ended = true;
    search.stop(null);
    return session == null ? CompletableFuture.completedFuture(true) : session.sayGoodbye();
  }
}
