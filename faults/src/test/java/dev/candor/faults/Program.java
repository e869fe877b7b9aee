package dev.candor.faults;

import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One run of a server or an agent. Its steps wait while it is frozen, and die with it. */
final class Program implements EventLoop {
  private final World world;
  private final Host host;
  private final Deque<Runnable> overdue = new ArrayDeque<>();
  private final List<Runnable> atDeath = new ArrayList<>();
  private boolean frozen;
  private boolean dead;

  private static final class Timer implements Loop.Timer {
    boolean cancelled;

    @Override
    public void cancel() {
      cancelled = true;
    }
  }

  Program(World world, Host host) {
    this.world = world;
    this.host = host;
  }

  @Override
  public Loop.Timer after(long millis, Runnable step) {
    Timer timer = new Timer();
    world.after(
        millis,
        () ->
            run(
                () -> {
                  if (!timer.cancelled) {
                    step.run();
                  }
                }));
    return timer;
  }

  /** Now if it can, and otherwise behind all else that waits. */
  void run(Runnable step) {
    if (frozen || !overdue.isEmpty()) {
      overdue.add(step);
    } else if (!dead) {
      step.run();
    }
  }

  @Override
  public long millis() {
    return host.nodeMillis();
  }

  @Override
  public long wallMillis() {
    return host.wallMillis();
  }

  @Override
  public long millisSinceBoot() {
    return host.sinceBoot();
  }

  boolean isDead() {
    return dead;
  }

  void freeze(long millis) {
    if (!frozen && !dead) {
      world.note(host.name, "FAULT: frozen for %d ms", millis);
      frozen = true;
      world.after(millis, this::wake);
    }
  }

  private void wake() {
    if (frozen) {
      world.note(host.name, "wakes");
      frozen = false;
      while (!frozen && !overdue.isEmpty()) {
        overdue.remove().run();
      }
    }
  }

  /** What the kernel does for it, such as closing its sockets. */
  void atDeath(Runnable step) {
    atDeath.add(step);
  }

  void kill() {
    world.note(host.name, "FAULT: killed");
    dead = true;
    frozen = false;
    overdue.clear();
    atDeath.forEach(Runnable::run);
  }
}
