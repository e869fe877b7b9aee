package dev.candor.scheduler.reservation;

import dev.candor.scheduler.jobs.ActiveAttempt;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lets running attempts end one after another, as their time limits say, until a job can start. */
public final class ReleaseTimeline {
  /** When a moment depends on a task with no time limit, it is taken to be this far away. */
  public static final long GUESS = Duration.ofHours(1).toMillis();

  private final long now;
  private final List<ActiveAttempt> ending;
  private final Set<ActiveAttempt> ended = new HashSet<>();
  private long reached;

  /**
   * Takes the attempts that may be in the way.
   *
   * @param unlimitedOrder the order in which those with no time limit are supposed to end
   */
  ReleaseTimeline(
      Stream<ActiveAttempt> attempts, Comparator<ActiveAttempt> unlimitedOrder, long now) {
    this.now = now;
    this.reached = now;
    this.ending =
        attempts
            .filter(attempt -> !attempt.mayNeverEnd(now))
            .sorted(
                (one, other) ->
                    end(one) == ActiveAttempt.NEVER && end(other) == ActiveAttempt.NEVER
                        ? unlimitedOrder.compare(one, other)
                        : Long.compare(end(one), end(other)))
            .toList();
  }

  private long end(ActiveAttempt attempt) {
    return attempt.end(now);
  }

  /**
   * Ends attempts until there is enough, and returns whether there ever is.
   *
   * @param openings other moments at which there may be more than before
   */
  boolean advanceUntil(
      Consumer<ActiveAttempt> release, NavigableSet<Long> openings, BooleanSupplier enough) {
    for (int i = 0; i < ending.size(); i++) {
      ActiveAttempt attempt = ending.get(i);
      if (advanceBefore(end(attempt), openings, enough)) {
        return true;
      }
      reached = end(attempt);
      ended.add(attempt);
      release.accept(attempt);
      boolean sameMoment =
          reached != ActiveAttempt.NEVER
              && i + 1 < ending.size()
              && end(ending.get(i + 1)) == reached;
      if (!sameMoment && enough.getAsBoolean()) {
        return true;
      }
    }
    if (advanceBefore(ActiveAttempt.NEVER, openings, enough)) {
      return true;
    }
    reached = ActiveAttempt.NEVER;
    return openings.contains(reached) && enough.getAsBoolean();
  }

  private boolean advanceBefore(long end, NavigableSet<Long> openings, BooleanSupplier enough) {
    for (Long next = openings.higher(reached);
        next != null && next < end;
        next = openings.higher(next)) {
      reached = next;
      if (enough.getAsBoolean()) {
        return true;
      }
    }
    return false;
  }

  /** How far it has come: {@link ActiveAttempt#NEVER} once tasks with no time limit must end. */
  long reached() {
    return reached;
  }

  boolean isFirm() {
    return reached != ActiveAttempt.NEVER;
  }

  long moment() {
    return isFirm() ? reached : now + GUESS;
  }

  /** Whether the attempt, in the way or not, is gone by the moment. */
  boolean hasEnded(ActiveAttempt attempt) {
    return ended.contains(attempt) || (end(attempt) <= moment() && !attempt.mayNeverEnd(now));
  }

  /** When an attempt that this timeline counts on will have run too long to be counted on. */
  long expiry() {
    return ending.stream()
        .filter(
            attempt -> ended.contains(attempt) && !attempt.isLeaving() && !attempt.isScavenger())
        .mapToLong(ActiveAttempt::countedOnUntil)
        .min()
        .orElse(ActiveAttempt.NEVER);
  }
}
