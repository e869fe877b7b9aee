package dev.candor.agent.keeper;

import org.jspecify.annotations.Nullable;

/** Warns a task and then stops it, by a limit that may change while it runs. */
final class TimeLimitWatch {
  private final Task task;
  private final RunTimer clock;
  private final long began;
  private Start.@Nullable TimeLimit limit;

  /** Tells the timers of the present limit from those of earlier ones. */
  private int version;

  private boolean warned;

  TimeLimitWatch(Task task, RunTimer clock) {
    this.task = task;
    this.clock = clock;
    began = clock.in(0);
  }

  void set(Start.TimeLimit next) {
    if (next.equals(limit)) {
      return;
    }
    limit = next;
    int own = ++version;
    long left = Math.max(0, next.millis() - (clock.in(0) - began));
    Start.Warning warning = task.start().warning();
    // One that has been warned is warned again only if it has got enough time for that.
    if (warning != null && (!warned || left > warning.beforeMillis())) {
      warned = false;
      clock.after(
          Math.max(0, left - warning.beforeMillis()),
          () -> {
            if (version == own) {
              warned = true;
              task.warn(warning, "the warning before its time limit, which it does not handle");
            }
          });
    }
    clock.after(
        left,
        () -> {
          if (version == own) {
            task.stop(new Cause("timed_out", next.message()), task.start().graceMillis());
          }
        });
  }
}
