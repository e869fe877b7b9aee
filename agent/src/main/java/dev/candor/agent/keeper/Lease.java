package dev.candor.agent.keeper;

import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Linux;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Halts the tasks that must not run twice at once before the server may replace them. Times are
 * since boot. It runs on the loop.
 */
final class Lease {
  private static final Cause ENDED =
      Cause.lost(
          "its node had lost touch with the server, and killed it as on_disconnect: stop asks");

  /** The loop's own clock stands still while the machine is suspended, so it cannot sleep long. */
  private static final long CHECK_MILLIS = 100;

  private final Loop loop;
  private final Set<Task> stopping = new LinkedHashSet<>();
  private final Set<Task> pausing = new LinkedHashSet<>();
  private final Set<Task> paused = new LinkedHashSet<>();
  private Loop.Timer check = Loop.Timer.NONE;
  private long stopAt;
  private long pauseAt;

  Lease(Loop loop) {
    this.loop = loop;
  }

  boolean allows(Start.CutOff cutOff) {
    return switch (cutOff) {
      case KEEP -> true;
      case PAUSE -> Linux.millisSinceBoot() < pauseAt;
      case STOP -> Linux.millisSinceBoot() < stopAt;
    };
  }

  void add(Task task) {
    switch (task.start().cutOff()) {
      case KEEP -> {}
      case PAUSE -> pausing.add(task);
      case STOP -> stopping.add(task);
    }
    check();
  }

  void remove(Task task) {
    stopping.remove(task);
    pausing.remove(task);
    paused.remove(task);
  }

  /** The agent has by now had every task killed that the server gave up. */
  void renew(KeeperMessage lease) {
    stopAt = lease.number("until");
    pauseAt = lease.number("run_until");
    if (!paused.isEmpty() && allows(Start.CutOff.PAUSE)) {
      pausing.addAll(paused);
      List.copyOf(paused).forEach(Task::resume);
      paused.clear();
      check();
    }
  }

  private void check() {
    check.cancel();
    if (!allows(Start.CutOff.STOP)) {
      List.copyOf(stopping).forEach(task -> task.stop(ENDED, 0));
      stopping.clear();
    }
    if (!allows(Start.CutOff.PAUSE)) {
      paused.addAll(pausing);
      List.copyOf(pausing).forEach(Task::pause);
      pausing.clear();
    }
    if (!stopping.isEmpty() || !pausing.isEmpty()) {
      long left = (stopping.isEmpty() ? pauseAt : stopAt) - Linux.millisSinceBoot();
      check = loop.after(Math.clamp(left, 0, CHECK_MILLIS), this::check);
    }
  }
}
