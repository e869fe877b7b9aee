package dev.candor.server.loop;

import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that owns the {@link Cluster}. It sleeps until a command comes or a timer is due. When
 * anything fails it drops its memory and loads again, since only the tables hold the truth.
 */
public final class DecisionLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DecisionLoop.class);
  private static final int MOST_REQUESTS = 10_000;
  private static final long SHORTEST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  /** A failure this long after the last is a new one, and not the same again. */
  private static final long HEALTHY_MILLIS = 60_000;

  private final BlockingQueue<Request<?>> requests = new LinkedBlockingQueue<>(MOST_REQUESTS);
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Store store;
  private final List<Observer> observers;
  private final InstantSource clock;
  private final Thread thread;
  private @Nullable Cluster first;
  private volatile boolean serving = true;

  public DecisionLoop(Store store, List<Observer> observers, InstantSource clock) {
    this.store = store;
    this.observers = observers;
    this.clock = clock;

    this.thread = Thread.ofPlatform().name("candor-decisions").daemon().unstarted(this::run);
  }

  /** Loads the store, and begins. Commands that were submitted before make up the first turn. */
  public void start() {
    first = load();
    thread.start();
  }

  public boolean isServing() {
    return serving;
  }

  /** The reply comes after the commit, or is the scheduler's refusal, or {@link Unavailable}. */
  public <T> CompletableFuture<T> submit(Command<T> command) {
    Request<T> request = new Request<>(command, new CompletableFuture<>());
    try {
      requests.put(request);
      if (!serving && requests.remove(request)) {
        request.fail();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      request.fail();
    }
    return request.reply();
  }

  public <T> T ask(Command<T> command) {
    return await(submit(command));
  }

  /** The reply, or its failure as it was thrown. */
  public static <T> T await(CompletableFuture<T> reply) {
    try {
      return reply.join();
    } catch (CompletionException wrapper) {
      throw wrapper.getCause() instanceof RuntimeException cause ? cause : wrapper;
    }
  }

  @Override
  public void close() {
    stop.countDown();
    wake();
    try {
      thread.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    long pause = SHORTEST_PAUSE_MILLIS;
    String lastFailure = "";
    try {
      while (true) {
        long began = clock.millis();
        Throwable failure = serveUntilFailure();
        if (failure == null) {
          return;
        }
        if (clock.millis() - began > HEALTHY_MILLIS) {
          pause = SHORTEST_PAUSE_MILLIS;
          lastFailure = "";
        }
        if (!failure.toString().equals(lastFailure)) {
          log(failure);
        }
        lastFailure = failure.toString();
        if (stop.await(pause, TimeUnit.MILLISECONDS)) {
          return;
        }
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static void log(Throwable failure) {
    if (failure instanceof StoreFailure) {
      LOG.error(
          "the store failed, so requests are refused until it loads again: {}",
          failure.getMessage());
    } else {
      LOG.error("a fault in Candor, to be reported; loading again from the store", failure);
    }
  }

  /** Returns null after a clean stop. */
  private @Nullable Throwable serveUntilFailure() throws InterruptedException {
    Committer committer = new Committer(store, observers, this::wake);
    List<Request<?>> taken = new ArrayList<>();
    try {
      Cluster cluster = first == null ? load() : first;
      first = null;
      serving = true;
      do {
        requests.drainTo(taken);
        committer.add(cluster.decide(List.copyOf(taken), clock.millis()));
        taken.clear();
        awaitRequest(cluster.nextTurn(), committer).ifPresent(taken::add);
      } while (carriesOn(committer));
      // One last turn, so that no timer is overdue at the moment that is stored as the last alive.
      Batch last = cluster.decide(List.of(), clock.millis());
      committer.add(
          new Batch(last.at(), last.events(), last.writes(), true, last.effects(), List.of()));
    } catch (RuntimeException | Error failure) {
      return failure;
    } finally {
      serving = false;
      requests.drainTo(taken);
      taken.forEach(Request::fail);
      committer.finish();
    }
    return committer.failure();
  }

  private boolean carriesOn(Committer committer) {
    return stop.getCount() > 0 && committer.failure() == null;
  }

  private Optional<Request<?>> awaitRequest(OptionalLong until, Committer committer)
      throws InterruptedException {
    if (!carriesOn(committer)) {
      return Optional.empty(); // The turn just ended may have used up the call to wake.
    }
    long millis = until.isPresent() ? until.getAsLong() - clock.millis() : Long.MAX_VALUE;
    return Optional.ofNullable(requests.poll(millis, TimeUnit.MILLISECONDS));
  }

  /** If the queue is full, the loop is awake anyway. */
  private void wake() {
    requests.offer(new Request<>(Commands.config(), new CompletableFuture<>()));
  }

  private Cluster load() {
    Loaded loaded = store.load(clock.millis());
    long now = clock.millis();
    Cluster cluster =
        new Cluster(loaded, now, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    observers.forEach(observer -> observer.loaded(loaded, now));
    return cluster;
  }
}
