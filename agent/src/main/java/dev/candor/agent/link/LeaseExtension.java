package dev.candor.agent.link;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.protocol.ServerMessage;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps tasks from being paused while no server runs at all. A server that starts gives every node
 * a whole timeout, so each refused connection is as good as an answer. That holds only where a
 * refusal means that no server runs, and only while the lease is unbroken: in a gap, one may have
 * come, replaced the tasks and gone. It is bounded, since the server may have moved, and then waits
 * that long. Times are since boot. It runs on the loop.
 */
final class LeaseExtension {
  private static final int PROBES_PER_LEASE = 7;

  private final EventLoop loop;
  private final Dialer dialer;
  private final Attempts attempts;
  private Loop.Timer next = Loop.Timer.NONE;
  private long leaseEnd;
  private long leaseMillis;
  private long latestEnd;

  /** Set from an answer of a server that is alone, to the loss of the connection. */
  private boolean mayWatch;

  /** Tells the probes of one outage from those of an earlier one. */
  private long outage;

  LeaseExtension(EventLoop loop, Dialer dialer, Attempts attempts) {
    this.loop = loop;
    this.dialer = dialer;
    this.attempts = attempts;
  }

  /** A server has granted a lease of this length. */
  void answered(long until, long millis, boolean alone) {
    stop();
    leaseEnd = until;
    leaseMillis = millis;
    mayWatch = alone;
    latestEnd = until + ServerMessage.LONGEST_VACANCY.toMillis();
  }

  /**
   * A server that ends closes its connections. After mere silence, a refusal may be a firewall's.
   */
  void silenced() {
    mayWatch = false;
  }

  void disconnected() {
    if (mayWatch) {
      mayWatch = false;
      probe();
    }
  }

  void stop() {
    next.cancel();
    outage++;
  }

  private void probe() {
    long began = loop.millisSinceBoot();
    if (began < leaseEnd) {
      Set<URI> open = new HashSet<>(dialer.addresses());
      long ours = outage;
      for (URI address : dialer.addresses()) {
        dialer.ifRefused(
            address,
            loop,
            () -> {
              if (open.remove(address) && open.isEmpty() && outage == ours) {
                extend(Math.min(began + leaseMillis, latestEnd));
              }
            });
      }
      next = loop.after(Math.max(1, leaseMillis / PROBES_PER_LEASE), this::probe);
    }
  }

  private void extend(long until) {
    if (loop.millisSinceBoot() < leaseEnd && until > leaseEnd) {
      leaseEnd = until;
      attempts.extendLease(until);
    }
  }
}
