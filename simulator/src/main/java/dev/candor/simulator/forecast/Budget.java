package dev.candor.simulator.forecast;

import dev.candor.model.event.Event;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What one question may cost. It is counted in work first, so that a small cluster gets its whole
 * answer however slow or busy the machine is. Only work beyond that is held to a time.
 */
public final class Budget {
  /** A unit is one node, job or attempt in one copy or pass. */
  private static final long ASSURED_WORK = 100_000;

  /** What a pass costs on an empty cluster. */
  private static final int OVERHEAD = 20;

  /** So many passes on a small cluster fit in the assured work. */
  private static final int FEWEST_PASSES = 100;

  private final AtomicLong work;
  private final long deadline;
  private volatile boolean abandoned;

  private Budget(long work, Duration time) {
    this.work = new AtomicLong(work);
    this.deadline = System.nanoTime() + time.toNanos();
  }

  /** The assured work, and any more that fits in this time from now. */
  public static Budget of(Duration time) {
    return new Budget(ASSURED_WORK, time);
  }

  /** Enough to learn of a refusal, and nothing for a forecast. */
  public static Budget none() {
    return new Budget(0, Duration.ZERO);
  }

  static Budget unlimited() {
    return new Budget(Long.MAX_VALUE, Duration.ZERO);
  }

  /** Whether the assured work goes a long way on a snapshot of this scheduler. */
  public static boolean isSmall(Inspector live) {
    return (OVERHEAD + live.size()) * FEWEST_PASSES <= ASSURED_WORK;
  }

  /** Pays for one copy of the snapshot, or one pass over it. */
  void charge(Snapshot snapshot) {
    work.addAndGet(-cost(snapshot));
  }

  /** Pays for what a pass decided, which may be far more than the snapshot held. */
  void charge(List<Event> decided) {
    work.addAndGet(-decided.size());
  }

  private static long cost(Snapshot snapshot) {
    LiveState state = snapshot.frozen().state();
    return (long) OVERHEAD + state.nodes().size() + state.jobs().size() + state.attempts().size();
  }

  /** Nobody waits for the answer any more. */
  public void abandon() {
    abandoned = true;
  }

  /** Any thread may ask. */
  public boolean isSpent() {
    return abandoned || (work.get() <= 0 && System.nanoTime() - deadline >= 0);
  }
}
