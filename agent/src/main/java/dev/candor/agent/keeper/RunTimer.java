package dev.candor.agent.keeper;

import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Linux;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The time that a task has had to run in. Neither its limit nor its grace passes in a pause. */
final class RunTimer {
  private static final long PAUSED_CHECK_MILLIS = 100;

  private final Loop loop;
  private final Map<Long, Loop.Timer> timers = new HashMap<>();
  private long pausedMillis;
  private @Nullable Long pausedAt;

  RunTimer(Loop loop) {
    this.loop = loop;
  }

  void pause() {
    pausedAt = Objects.requireNonNullElseGet(pausedAt, Linux::millisSinceBoot);
  }

  void resume() {
    pausedMillis = pausedMillis();
    pausedAt = null;
  }

  long pausedMillis() {
    return pausedMillis + (pausedAt == null ? 0 : Linux.millisSinceBoot() - pausedAt);
  }

  /** The moment so long from now. */
  long in(long millis) {
    return (pausedAt == null ? Linux.millisSinceBoot() : pausedAt)
        - pausedMillis
        + Math.min(millis, Long.MAX_VALUE / 2);
  }

  void after(long millis, Runnable step) {
    wake(timers.size(), millis, in(millis), step);
  }

  private void wake(long timer, long millis, long deadline, Runnable step) {
    timers.put(
        timer,
        loop.after(
            millis,
            () -> {
              long left = deadline - in(0);
              if (left <= 0) {
                step.run();
              } else {
                wake(
                    timer,
                    pausedAt == null ? left : Math.max(left, PAUSED_CHECK_MILLIS),
                    deadline,
                    step);
              }
            }));
  }

  void cancelAll() {
    timers.values().forEach(Loop.Timer::cancel);
  }
}
