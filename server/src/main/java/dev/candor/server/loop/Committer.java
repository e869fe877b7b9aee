package dev.candor.server.loop;

import dev.candor.model.event.Event;
import dev.candor.store.Store;
import dev.candor.store.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Commits all the batches that are waiting as one transaction, while the next is decided, and then
 * lets their effects out in order. After one failure it commits nothing more, since later batches
 * rest on the one that failed.
 */
final class Committer {
  /** How far deciding may run ahead of the disk. */
  private static final int MOST_BATCHES = 256;

  private final BlockingQueue<Optional<Batch>> waiting = new ArrayBlockingQueue<>(MOST_BATCHES);
  private final Store store;
  private final List<Observer> observers;
  private final Runnable onFailure;
  private final Thread thread;
  private volatile @Nullable Throwable failure;

  Committer(Store store, List<Observer> observers, Runnable onFailure) {
    this.store = store;
    this.observers = observers;
    this.onFailure = onFailure;
    this.thread = Thread.ofPlatform().name("candor-committer").daemon().start(this::run);
  }

  void add(Batch batch) throws InterruptedException {
    waiting.put(Optional.of(batch));
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /** Returns once every batch is committed or has failed. */
  void finish() throws InterruptedException {
    waiting.put(Optional.empty());
    thread.join();
  }

  private void run() {
    List<Optional<Batch>> taken = new ArrayList<>();
    try {
      do {
        taken.clear();
        taken.add(waiting.take());
        waiting.drainTo(taken);
        handle(taken.stream().flatMap(Optional::stream).toList());
      } while (taken.getLast().isPresent());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void handle(List<Batch> group) {
    if (failure == null) {
      try {
        commit(group);
        return;
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
        onFailure.run();
      }
    }
    group.forEach(batch -> batch.requests().forEach(Request::fail));
  }

  private void commit(List<Batch> group) {
    if (group.stream().anyMatch(Batch::needsCommit)) {
      List<Event> events = group.stream().flatMap(batch -> batch.events().stream()).toList();
      List<Write> writes = group.stream().flatMap(batch -> batch.writes().stream()).toList();
      store.commit(events, writes, group.getLast().at());
      observers.forEach(observer -> observer.committed(events, writes));
    }
    group.forEach(batch -> batch.effects().forEach(Runnable::run));
  }
}
