package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Stop;
import dev.candor.scheduler.nodes.Seat;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attempt that has not ended. */
public final class ActiveAttempt {
  /** The deadline, or the span, of a task with no time limit. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long PATIENCE = Duration.ofHours(24).toMillis();

  final ActiveTask task;
  private final Attempt attempt;
  private final Seat seat;
  private final long deadline;
  private final long becomesFixture;
  long savedAt;
  @Nullable Stop stop;
  boolean leaving;

  // Of a pod, as Kubernetes last told.
  List<String> marks = List.of();
  List<String> budgets = List.of();

  // Its places in the chains of Attempts. A list of them would be two more misses of the cache.
  Chain<ActiveAttempt>.@Nullable Link inAll;
  Chain<ActiveAttempt>.@Nullable Link onNode;
  Chain<ActiveAttempt>.@Nullable Link ofMember;

  ActiveAttempt(ActiveTask task, Attempt attempt, Seat seat) {
    this.task = task;
    this.attempt = attempt;
    this.seat = seat;
    this.savedAt = attempt.startedAt();
    Duration limit = task.spec().timeLimit();
    this.deadline = limit == null ? NEVER : attempt.startedAt() + limit.toMillis();
    long outstays = limit == null ? attempt.startedAt() + PATIENCE : NEVER;
    this.becomesFixture = task.job.spec().service() ? Long.MIN_VALUE : outstays;
  }

  public ActiveJob job() {
    return task.job;
  }

  public int group() {
    return task.group;
  }

  public Attempt attempt() {
    return attempt;
  }

  public Seat seat() {
    return seat;
  }

  /** The disruption budgets that it falls under. */
  public List<String> budgets() {
    return budgets;
  }

  public long deadline() {
    return deadline;
  }

  /** When it started or last saved a checkpoint. */
  public long savedAt() {
    return savedAt;
  }

  public @Nullable Stop stop() {
    return stop;
  }

  /** Whether it is on its way out: told to stop, or past its time limit. */
  public boolean isLeaving() {
    return leaving;
  }

  /** When it is expected to be gone. */
  public long end(long now) {
    return leaving ? now : deadline;
  }

  /** Whether it may never end, so that keeping room behind it would idle the cluster. */
  public boolean isFixture(long now) {
    return !leaving && now >= becomesFixture;
  }

  public long becomesFixture() {
    return becomesFixture;
  }

  public boolean hasEnded() {
    return !equals(task.attempt);
  }

  /** Whether its task has made room for another job before. */
  public boolean wasDisplaced() {
    return task.displacements > 0;
  }
}
