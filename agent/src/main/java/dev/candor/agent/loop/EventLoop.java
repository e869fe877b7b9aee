package dev.candor.agent.loop;

/** Steps that run one at a time, and the clocks that they read. */
public interface EventLoop {
  Loop.Timer after(long millis, Runnable step);

  default void post(Runnable step) {
    after(0, step);
  }

  /** The {@link NodeTime}. */
  long millis();

  /** Since 1970, as files' times are. It may jump. */
  long wallMillis();

  /** It never jumps, counts a suspension too, and is the keeper's clock as well. */
  long millisSinceBoot();
}
