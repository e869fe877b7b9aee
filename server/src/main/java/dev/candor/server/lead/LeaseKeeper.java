package dev.candor.server.lead;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The thread that asks after the lease, so that no long turn, load or commit lets it run out. */
public final class LeaseKeeper implements AutoCloseable {
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Leadership leadership;
  private final Thread thread;

  /** The callback runs after each question, answered or not. */
  public LeaseKeeper(Leadership leadership, Runnable afterAsking) {
    this.leadership = leadership;
    this.thread =
        Thread.ofPlatform().name("candor-lease").daemon().unstarted(() -> run(afterAsking));
  }

  public void start() {
    if (leadership.isShared()) {
      thread.start();
    }
  }

  private void run(Runnable afterAsking) {
    try {
      long pause;
      do {
        pause = leadership.ask();
        afterAsking.run();
      } while (!stop.await(pause, TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives the lease up. */
  @Override
  public void close() {
    stop.countDown();
    try {
      thread.join();
      leadership.resign();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
