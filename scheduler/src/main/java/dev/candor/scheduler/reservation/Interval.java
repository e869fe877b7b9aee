package dev.candor.scheduler.reservation;

import dev.candor.scheduler.jobs.ActiveAttempt;

/** From one moment up to another, which may be {@link ActiveAttempt#NEVER}. */
public record Interval(long from, long until) {
  static Interval lasting(long from, long span) {
    return new Interval(from, span == ActiveAttempt.NEVER ? span : from + span);
  }

  boolean contains(long moment) {
    return from <= moment && moment < until;
  }

  /** Whether it overlaps a run of this length that begins now. */
  boolean overlaps(long now, long span) {
    return now < until && span > from - now;
  }
}
