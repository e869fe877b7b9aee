package dev.candor.agent.loop;

/** Steps that run one at a time, and the clocks that they read. */
public interface Steps {
  Loop.Timer after(long millis, Runnable step);

  default void post(Runnable step) {
    after(0, step);
  }

  /** Since 1970. It may jump, so it serves only to tell people when something happened. */
  long wallMillis();

  /** It never jumps, counts a suspension too, and is the keeper's clock as well. */
  long millisSinceBoot();
}
