package dev.candor.agent.link;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.disk.Causes;
import dev.candor.agent.disk.DataFolder;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.loop.Loop;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.ServerMessage.Welcome;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a session open with some server of the cluster, and logs an outage once however many tries
 * it takes. It runs on the loop.
 */
public final class Link implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final long FIRST_DELAY_MILLIS = 50;
  private static final long LONGEST_DELAY_MILLIS = 1_000;
  private static final Duration GOODBYE_PATIENCE = Duration.ofSeconds(1);

  private final Loop loop;
  private final Servers servers;
  private final DataFolder data;
  private final NodeSpec node;
  private final Attempts attempts;
  private final OutputReader reader;
  private final Listener listener;
  private @Nullable Session session;
  private long newestEpoch = Long.MIN_VALUE;
  private long delayMillis = FIRST_DELAY_MILLIS;
  private int failures;
  private boolean outageIsLogged;
  private boolean ended;

  /** Hears, on the loop, how the server takes the agent. */
  public interface Listener {
    void welcomed();

    /** Trying again would not help, so the link has stopped. */
    void refused(String sentence);
  }

  public Link(
      Loop loop,
      Servers servers,
      DataFolder data,
      NodeSpec node,
      Attempts attempts,
      Outputs outputs,
      Listener listener) {
    this.loop = loop;
    this.servers = servers;
    this.data = data;
    this.node = node;
    this.attempts = attempts;
    this.reader = new OutputReader(outputs);
    this.listener = listener;
  }

  public void start() {
    // Behind the steps that are already waiting, so that their news shares the message.
    attempts.onNews(() -> loop.post(this::flush));
    dial();
  }

  public boolean isConnected() {
    return session != null && session.isWelcomed();
  }

  private void dial() {
    if (!ended) {
      session = new Session(loop, this, attempts, reader);
      session.open(
          servers.builder(),
          servers.socketAddress(),
          new Hello(data.cluster(), data.identity(), node, attempts.known()));
    }
  }

  private void flush() {
    if (session != null) {
      session.flush();
    }
  }

  /** Whether to obey the server that sent this. If not, the session is over. */
  boolean admit(Welcome welcome) {
    try {
      if (data.cluster() == null) {
        data.join(welcome.cluster());
      }
    } catch (IOException e) {
      end("cannot write to the data folder (" + Causes.of(e) + "); give another with --data");
      return false;
    }
    if (!welcome.cluster().equals(data.cluster())) {
      end(
          "the data folder %s belongs to another cluster than the server at %s; give a new folder with --data"
              .formatted(data.path(), servers.current()));
      return false;
    }
    if (!advanceTo(welcome.epoch())) {
      failed(new IOException("it has been replaced by a later server"));
      return false;
    }
    LOG.info(
        "node {} is connected to {}, offering {}",
        node.name(),
        servers.current(),
        node.resources());
    failures = 0;
    outageIsLogged = false;
    delayMillis = FIRST_DELAY_MILLIS;
    listener.welcomed();
    return true;
  }

  /** False if a later epoch has been seen. */
  boolean advanceTo(long epoch) {
    newestEpoch = Math.max(newestEpoch, epoch);
    return epoch == newestEpoch;
  }

  void refused(String reason) {
    end(
        "the server at %s refuses this agent: %s"
            .formatted(servers.current(), Words.printable(reason)));
  }

  void failed(Throwable cause) {
    int status = Outage.status(cause).orElse(0);
    if (status == 401 || status == 403) {
      refused(
          (status == 401 ? "it does not know the token" : "the token is not an agent's")
              + "; set CANDOR_TOKEN to one from `candor token create --user NAME --role agent`");
      return;
    }
    failures++;
    log(Outage.of(cause));
    drop();
    servers.moveOn();
    // At random within the delay, so that a cluster's agents do not all return in the same instant.
    loop.after(ThreadLocalRandom.current().nextLong(delayMillis / 2, delayMillis), this::dial);
    delayMillis = Math.min(2 * delayMillis, LONGEST_DELAY_MILLIS);
  }

  private void log(Outage outage) {
    if (isConnected()) {
      LOG.warn(
          "lost the server at {} ({}); tasks keep running while the agent reconnects",
          servers.current(),
          outage.cause());
      outageIsLogged = true;
    } else if (!outageIsLogged && failures >= servers.count()) {
      LOG.warn(
          "cannot reach the server at {} ({}), and will keep trying; {}",
          servers.current(),
          outage.cause(),
          outage.advice());
      outageIsLogged = true;
    }
  }

  private void end(String sentence) {
    ended = true;
    drop();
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
    drop();
  }

  /** Call it off the loop, which must still be running. */
  @Override
  public void close() {
    AtomicBoolean said = new AtomicBoolean();
    loop.post(
        () -> {
          ended = true;
          if (session == null) {
            said.set(true);
          } else {
            var _ = session.sayGoodbye().whenComplete((_, _) -> said.set(true));
          }
        });
    loop.await(GOODBYE_PATIENCE, said::get);
    loop.post(this::drop);
    reader.close();
  }
}
