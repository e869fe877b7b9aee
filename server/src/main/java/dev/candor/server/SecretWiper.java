package dev.candor.server;

import dev.candor.model.event.Event;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Workers;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Has inherited variables cleared out of the store's files soon after they are deleted. */
final class SecretWiper implements Observer, AutoCloseable {
  /** A wipe costs as much as several commits, so deletions share one. */
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final Store store;
  private final Semaphore due = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;
  private volatile boolean leads;

  SecretWiper(Store store) {
    this.store = store;
    this.thread = Thread.ofPlatform().name("candor-wiper").daemon().start(this::run);
  }

  /** The last server may have ended between a deletion and its wipe. */
  @Override
  public void loaded(Loaded loaded, long now) {
    leads = true;
    due.release();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    if (writes.stream().anyMatch(Write.InheritanceDeleted.class::isInstance)) {
      due.release();
    }
  }

  @Override
  public void dropped(long now) {
    leads = false;
  }

  @Override
  public void close() {
    closed.countDown();
    due.release();
    Workers.join(thread);
  }

  private void run() {
    try {
      due.acquire();
      while (!closed.await(DELAY.toMillis(), TimeUnit.MILLISECONDS)) {
        due.drainPermits();
        if (wipe() && closed.getCount() > 0) {
          due.acquire();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean wipe() {
    try {
      return !leads || store.wipeDeleted();
    } catch (StoreFailure _) {
      return false; // The next commit meets the same, and tells the log.
    }
  }
}
