package dev.candor.server.loop;

import dev.candor.model.event.Event;
import dev.candor.store.Store;
import dev.candor.store.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commits groups of batches, each as one transaction, from one load to the next failure. After a
 * failure it commits nothing more, since later batches rest on the one that failed. It has no
 * thread of its own.
 */
public final class CommitLog {
  private final Store store;
  private final List<Observer> observers;
  private volatile @Nullable Throwable failure;

  public CommitLog(Store store, List<Observer> observers) {
    this.store = store;
    this.observers = observers;
  }

  /** Comes before {@link #release} of the same group. */
  public void commit(List<Batch> group) {
    if (group.stream().anyMatch(Batch::needsCommit)) {
      unlessFailed(
          () -> {
            List<Event> events = group.stream().flatMap(batch -> batch.events().stream()).toList();
            List<Write> writes = group.stream().flatMap(batch -> batch.writes().stream()).toList();
            store.commit(events, writes, group.getLast().at());
            observers.forEach(observer -> observer.committed(events, writes));
          });
    }
  }

  /** Lets orders and replies out in order, or else fails the requests. */
  public void release(List<Batch> group) {
    unlessFailed(() -> group.forEach(batch -> batch.effects().forEach(Runnable::run)));
    if (failure != null) {
      group.forEach(batch -> batch.requests().forEach(request -> request.fail(failure)));
    }
  }

  public @Nullable Throwable failure() {
    return failure;
  }

  private void unlessFailed(Runnable work) {
    if (failure == null) {
      try {
        work.run();
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
      }
    }
  }
}
