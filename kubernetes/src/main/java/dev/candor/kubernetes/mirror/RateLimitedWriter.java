package dev.candor.kubernetes.mirror;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Makes the writes that only inform, conditions and events, at a bounded rate. */
final class RateLimitedWriter {
  private static final int WRITES_PER_SECOND = 50;
  private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(1) / WRITES_PER_SECOND;

  /** After a quiet time, a second's worth may go at once. */
  private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Past this the oldest are dropped. History has them all. */
  private static final int MOST_EVENTS = 10_000;

  private final Deque<Runnable> conditions = new ArrayDeque<>();
  private final Deque<Runnable> events = new ArrayDeque<>();
  private final Thread thread =
      Thread.ofPlatform().name("candor-announcer").daemon().unstarted(this::run);
  private boolean eventsTurn;

  synchronized void condition(Runnable write) {
    add(conditions, write);
  }

  synchronized void event(Runnable write) {
    if (events.size() == MOST_EVENTS) {
      events.removeFirst();
    }
    add(events, write);
  }

  private void add(Deque<Runnable> line, Runnable write) {
    line.add(write);
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    notifyAll();
  }

  /** How many more conditions could be written within about a second. */
  synchronized int roomForConditions() {
    return WRITES_PER_SECOND - conditions.size();
  }

  synchronized boolean isBehind() {
    return events.size() >= WRITES_PER_SECOND;
  }

  private synchronized Runnable take() throws InterruptedException {
    while (conditions.isEmpty() && events.isEmpty()) {
      wait();
    }
    eventsTurn = conditions.isEmpty() || (!eventsTurn && !events.isEmpty());
    return (eventsTurn ? events : conditions).removeFirst();
  }

  private void run() {
    long due = System.nanoTime() - BURST_NANOS;
    try {
      while (!Thread.interrupted()) {
        Runnable write = take();
        due = Math.max(due, System.nanoTime() - BURST_NANOS) + STEP_NANOS;
        Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
        write.run();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  void close() {
    thread.interrupt();
  }
}
