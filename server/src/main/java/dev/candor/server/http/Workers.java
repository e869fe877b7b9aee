package dev.candor.server.http;

import dev.candor.server.loop.DecisionLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * The few threads on which requests compute at length. A request's own thread is virtual, and would
 * keep its carrier from all other requests and from the agents.
 */
public final class Workers implements AutoCloseable {
  /** Half of the store's readers, so that short reads never wait behind long ones. */
  private static final int REPORTERS = 2;

  private final ExecutorService reporters = threads("candor-reports", REPORTERS);

  private static ExecutorService threads(String name, int count) {
    return Executors.newFixedThreadPool(count, Thread.ofPlatform().name(name).daemon().factory());
  }

  /** Work that reads much of the store. */
  <T> T report(Supplier<T> work) {
    return DecisionLoop.await(CompletableFuture.supplyAsync(work, reporters));
  }

  @Override
  public void close() {
    reporters.shutdown();
  }
}
