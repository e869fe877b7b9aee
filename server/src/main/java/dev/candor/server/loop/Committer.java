package dev.candor.server.loop;

import dev.candor.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The thread that hands all waiting batches to the {@link CommitLog}, while the next is decided.
 */
final class Committer {
  /** How far deciding may run ahead of the disk. */
  private static final int MOST_BATCHES = 256;

  private final BlockingQueue<Optional<Batch>> waiting = new ArrayBlockingQueue<>(MOST_BATCHES);
  private final CommitLog commitLog;
  private final Runnable onFailure;
  private final Thread thread;

  Committer(Store store, List<Observer> observers, Runnable onFailure) {
    this.commitLog = new CommitLog(store, observers);
    this.onFailure = onFailure;
    this.thread = Thread.ofPlatform().name("candor-committer").daemon().start(this::run);
  }

  void add(Batch batch) throws InterruptedException {
    waiting.put(Optional.of(batch));
  }

  @Nullable Throwable failure() {
    return commitLog.failure();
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
    commitLog.commit(group);
    commitLog.release(group);
    if (commitLog.failure() != null) {
      onFailure.run();
    }
  }
}
