package dev.candor.server.loop;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Runs long work for requests on platform threads, a few at a time. A request's own thread is
 * virtual, and would keep its carrier from all other requests and from the agents.
 */
public final class Workers {
  private final String name;
  private final Semaphore places;

  public Workers(String name, int atOnce) {
    this.name = name;
    this.places = new Semaphore(atOnce, true);
  }

  /** Runs work whose amount is bounded elsewhere, and waits for it. */
  public static void runAside(String name, Runnable work) {
    DecisionLoop.await(
        CompletableFuture.runAsync(work, Thread.ofPlatform().name(name).daemon()::start));
  }

  /** Waits for a thread to end. An interrupt ends the wait, and is kept. */
  public static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for a place, and then for the result. */
  public <T> T call(Supplier<T> work) {
    places.acquireUninterruptibly();
    return DecisionLoop.await(start(work));
  }

  /** Empty if there is no place now. It is kept until the work ends, whoever still waits. */
  public <T> Optional<CompletableFuture<T>> tryStart(Supplier<T> work) {
    return places.tryAcquire() ? Optional.of(start(work)) : Optional.empty();
  }

  private <T> CompletableFuture<T> start(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(
          () -> {
            try {
              return work.get();
            } finally {
              places.release();
            }
          },
          Thread.ofPlatform().name(name).daemon()::start);
    } catch (OutOfMemoryError noThread) {
      places.release();
      throw noThread;
    }
  }
}
