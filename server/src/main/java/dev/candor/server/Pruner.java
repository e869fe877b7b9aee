package dev.candor.server;

import dev.candor.model.event.Event;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Workers;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the history that is older than {@code retention}, while this server leads. */
final class Pruner implements Observer, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pruner.class);
  private static final Duration INTERVAL = Duration.ofMinutes(1);

  private final Store store;
  private final BooleanSupplier leads;
  private final ClusterClock clock;
  private final Semaphore wake = new Semaphore(0);
  private final Thread thread;
  private volatile @Nullable Duration retention;
  private volatile boolean closed;
  private boolean failing;

  Pruner(Store store, BooleanSupplier leads, ClusterClock clock) {
    this.store = store;
    this.leads = leads;
    this.clock = clock;
    this.thread = Thread.ofPlatform().name("candor-pruner").daemon().start(this::run);
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    retention = loaded.state().config().retention();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.ConfigApplied applied) {
        retention = applied.parsed().retention();
        wake.release();
      }
    }
  }

  @Override
  public void dropped(long now) {
    retention = null;
  }

  @Override
  public void close() {
    closed = true;
    wake.release();
    Workers.join(thread);
  }

  private void run() {
    try {
      while (!closed) {
        var _ = wake.tryAcquire(INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        Duration kept = retention;
        if (kept != null) {
          prune(kept);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void prune(Duration kept) throws InterruptedException {
    long before = clock.surelyAgo(kept);
    try {
      long began = System.nanoTime();
      while (!closed && kept.equals(retention) && leads.getAsBoolean() && store.prune(before)) {
        // Commits get the writer for at least half of the time.
        Thread.sleep(Duration.ofNanos(System.nanoTime() - began));
        began = System.nanoTime();
      }
      failing = false;
    } catch (StoreFailure failure) {
      // An outage, or a change of leader, is logged by those who meet it first.
      if (failure.kind() == StoreFailure.Kind.OTHER && !failing) {
        failing = true;
        LOG.warn(
            "old history could not be pruned, and is tried again each minute: {}",
            failure.getMessage());
      } else if (failure.kind() == StoreFailure.Kind.BUG && !failing) {
        failing = true;
        LOG.error("a fault in Candor, to be reported; old history could not be pruned", failure);
      }
    }
  }
}
