package dev.candor.server.output;

import dev.candor.model.config.KeptOutput;
import dev.candor.model.event.Event;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Workers;
import dev.candor.store.Loaded;
import dev.candor.store.OutputCopy;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores copies of output in groups, between the loop's commits, and keeps them within {@code
 * kept_output}.
 */
public final class OutputWriter implements Observer, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OutputWriter.class);

  /** Bound a transaction, for which a launch may have to wait. */
  private static final int GROUP_COPIES = 200;

  private static final int GROUP_BYTES = 2 << 20;

  /** Lets the copies of short tasks share a sync. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(25);

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

  private record Waiting(OutputCopy copy, CompletableFuture<Boolean> stored) {}

  private final Store store;
  private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
  private final Semaphore wake = new Semaphore(0);
  private final Thread thread;
  private volatile KeptOutput bounds = KeptOutput.DEFAULT;
  private volatile boolean closed;
  private boolean failing;

  public OutputWriter(Store store) {
    this.store = store;
    this.thread = Thread.ofPlatform().name("candor-output").daemon().start(this::run);
  }

  int perStream() {
    KeptOutput present = bounds;
    return (int) Math.min(present.perStream(), present.total());
  }

  /** Fails if this server has ceased to lead. */
  CompletableFuture<Boolean> put(OutputCopy copy) {
    CompletableFuture<Boolean> stored = new CompletableFuture<>();
    waiting.add(new Waiting(copy, stored));
    wake.release();
    return stored;
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    bounds = loaded.state().config().keptOutput();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.ConfigApplied applied) {
        long before = bounds.total();
        bounds = applied.parsed().keptOutput();
        if (bounds.total() < before) {
          wake.release();
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    wake.release();
    Workers.join(thread);
  }

  private void run() {
    List<Waiting> group = new ArrayList<>();
    try {
      for (wake.acquire(); !closed; wake.acquire()) {
        wake.drainPermits();
        fill(group);
        long began = System.nanoTime();
        boolean more = store(group);
        if (closed) {
          return;
        }
        // Commits get the writer for at least half of the time.
        Duration least = group.isEmpty() ? SHORTEST_PAUSE : AFTER_FAILURE;
        Thread.sleep(Duration.ofNanos(Math.max(least.toNanos(), System.nanoTime() - began)));
        if (more || !waiting.isEmpty()) {
          wake.release();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void fill(List<Waiting> group) {
    long bytes = group.stream().mapToLong(each -> each.copy().bytes()).sum();
    while (group.size() < GROUP_COPIES && bytes < GROUP_BYTES && !waiting.isEmpty()) {
      group.add(waiting.remove());
      bytes += group.getLast().copy().bytes();
    }
  }

  /** Leaves in the group what is to be tried again, and returns whether there is more to do. */
  private boolean store(List<Waiting> group) {
    try {
      boolean more = store.keepOutput(group.stream().map(Waiting::copy).toList(), bounds.total());
      failing = false;
      group.forEach(each -> each.stored().complete(true));
      group.clear();
      return more;
    } catch (StoreFailure failure) {
      if (failure.kind() == StoreFailure.Kind.FENCED) {
        group.forEach(each -> each.stored().completeExceptionally(failure));
        group.clear();
        return false;
      }
      // An outage is logged by those who meet it first.
      if (failure.kind() != StoreFailure.Kind.AWAY && !failing) {
        failing = true;
        LOG.warn(
            "tasks' output could not be stored, and stays on its nodes until it can: {}",
            failure.getMessage());
      }
      return !group.isEmpty();
    }
  }
}
