package dev.candor.server.lead;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that asks after the lease, so that no long turn, load or commit lets it run out. */
public final class LeaseKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
  private static final long AFTER_FAULT_MILLIS = 200;

  private final CountDownLatch stop = new CountDownLatch(1);
  private final Leadership leadership;
  private final Thread thread;

  /** The first fault since the last sound round. */
  private @Nullable Throwable fault;

  private boolean faultIsLogged;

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
        pause = round(afterAsking);
      } while (!stop.await(pause, TimeUnit.MILLISECONDS));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** A fault is logged in the next round, since without memory the logging would fail too. */
  private long round(Runnable afterAsking) {
    try {
      if (fault != null && !faultIsLogged) {
        faultIsLogged = true;
        LOG.error("a fault in Candor, to be reported; asking after the lease again", fault);
      }
      long pause = leadership.ask();
      afterAsking.run();
      fault = null;
      faultIsLogged = false;
      return pause;
    } catch (RuntimeException | Error thrown) {
      fault = fault == null ? thrown : fault;
      return AFTER_FAULT_MILLIS;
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
