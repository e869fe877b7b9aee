package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Stop;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.room.Amounts;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attempt that has not ended. */
public final class ActiveAttempt {
  /** The deadline, or the span, of a task with no time limit. */
  public static final long NEVER = Long.MAX_VALUE;

  /** For so long, reservations count on the end of an attempt with no time limit. */
  static final long COUNTED_ON_MILLIS = Duration.ofHours(24).toMillis();

  /** Its GPUs have been idle since one moment, and it was warned of that at another. */
  public record Idleness(long since, long warnedAt) {}

  private final ActiveTask task;
  private final Attempt attempt;
  private Seat seat;
  private Resources growth = Resources.NONE;
  private long deadline;
  private long countedOnUntil;
  private long savedAt;
  private @Nullable Stop stop;
  private boolean leaving;
  private @Nullable Idleness idleness;
  private List<String> marks = List.of();
  private List<String> budgets = List.of();

  // Its places in the lists of Attempts. A list of them would be two more misses of the cache.
  private HandleList<ActiveAttempt>.@Nullable Handle inAll;
  private HandleList<ActiveAttempt>.@Nullable Handle onNode;
  private HandleList<ActiveAttempt>.@Nullable Handle ofUser;

  public ActiveAttempt(ActiveTask task, Attempt attempt, Seat seat) {
    this.task = task;
    this.attempt = attempt;
    this.seat = seat;
    this.savedAt = attempt.startedAt();
    followTimeLimit();
  }

  void followTimeLimit() {
    Duration limit = task.spec().timeLimit();
    this.deadline = limit == null ? NEVER : attempt.startedAt() + limit.toMillis();
    long outstays = limit == null ? attempt.startedAt() + COUNTED_ON_MILLIS : NEVER;
    this.countedOnUntil = task.job().lifecycle().isEndless() ? Long.MIN_VALUE : outstays;
  }

  public ActiveTask task() {
    return task;
  }

  public Attempt attempt() {
    return attempt;
  }

  public Seat seat() {
    return seat;
  }

  /** What its pod has gained by a resize. Its seat includes that, and its record does not. */
  public Resources growth() {
    return growth;
  }

  void resize(Resources next, Amounts charge) {
    growth = next;
    seat = new Seat(seat.node(), charge, seat.devices());
  }

  public long deadline() {
    return deadline;
  }

  /** When {@link #mayNeverEnd} comes true. */
  public long countedOnUntil() {
    return countedOnUntil;
  }

  /** When it started or last saved a checkpoint. */
  public long savedAt() {
    return savedAt;
  }

  public @Nullable Stop stop() {
    return stop;
  }

  /** What it is to other tasks' rules on neighbours. */
  public List<String> marks() {
    return marks;
  }

  /** The disruption budgets that it falls under. */
  public List<String> budgets() {
    return budgets;
  }

  public ActiveJob job() {
    return task.job();
  }

  public int group() {
    return task.group();
  }

  public Demand demand() {
    return job().demand(group());
  }

  /** The job that it is being stopped for, if any. */
  public @Nullable Beneficiary beneficiary() {
    return stop == null ? null : stop.beneficiary();
  }

  /** Whether it is on its way out: told to stop, or past its time limit. */
  public boolean isLeaving() {
    return leaving;
  }

  /** When its room can be had. A scavenger's can whenever it is wanted. */
  public long end(long now) {
    return leaving || isScavenger() ? now : deadline;
  }

  public boolean isScavenger() {
    return job().leaf().isScavenger();
  }

  /** Whether keeping room behind it could idle the cluster for good. */
  public boolean mayNeverEnd(long now) {
    return !leaving && now >= countedOnUntil && !isScavenger();
  }

  public boolean hasEnded() {
    return !equals(task.attempt());
  }

  /** Whether its task has made room for another job before. */
  public boolean wasDisplaced() {
    return task.displacements() > 0;
  }

  /** Returns whether that is its first checkpoint. */
  boolean checkpointed(long at) {
    boolean had = hasCheckpoint();
    savedAt = Math.max(savedAt, at);
    return !had && hasCheckpoint();
  }

  public boolean hasCheckpoint() {
    return savedAt > attempt.startedAt();
  }

  /** Null unless it has been warned. */
  public @Nullable Idleness idleness() {
    return idleness;
  }

  public void setIdleness(@Nullable Idleness idleness) {
    this.idleness = idleness;
  }

  public void setBudgets(List<String> budgets) {
    this.budgets = budgets;
  }

  void setMarks(List<String> marks) {
    this.marks = marks;
  }

  void setStop(@Nullable Stop stop) {
    this.stop = stop;
  }

  void setLeaving(boolean leaving) {
    this.leaving = leaving;
  }

  void enlist(
      HandleList<ActiveAttempt> all,
      HandleList<ActiveAttempt> node,
      HandleList<ActiveAttempt> user) {
    inAll = all.append(this);
    onNode = node.append(this);
    ofUser = user.append(this);
  }

  void delist() {
    requireNonNull(inAll).remove();
    requireNonNull(onNode).remove();
    requireNonNull(ofUser).remove();
  }
}
