package dev.candor.server.loop;

import dev.candor.scheduler.Refusal;
import dev.candor.server.lead.Leadership;
import dev.candor.server.notices.Destinations;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns the {@link LeaderState}, for as long as the {@link Leadership} says so. It
 * sleeps until a command comes or a timer is due. When anything fails it drops its memory and loads
 * again, since only the tables hold the truth.
 */
public final class DecisionLoop implements AutoCloseable {
  private static final int RUNS_READ_AT_LOAD = 20_000;
  private static final long RECOVERING_TURN_MILLIS = 1_000;

  private final Inbox inbox = new Inbox();
  private final List<Opening<?>> openings = new ArrayList<>();
  private final Store store;
  private final Leadership leadership;
  private final List<Observer> observers;
  private final ClusterClock clock;
  private final Thread thread;
  private @Nullable LeaderState first;
  private @Nullable Orchestrator orchestrator;
  private @Nullable String whereabouts;
  private Destinations destinations = Destinations.NONE;
  private volatile boolean stopping;

  /** The failure that closed the inbox, for requests that were let in just before. */
  private volatile @Nullable Throwable closedBy;

  /** A command for the first turn of each term, until one has confirmed or refused it. */
  private record Opening<T>(Command<T> command, CompletableFuture<T> result) {
    Request<T> request() {
      CompletableFuture<T> reply = new CompletableFuture<>();
      var _ =
          reply.whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  result.complete(value);
                } else if (failure instanceof Refusal) {
                  result.completeExceptionally(failure);
                }
              });
      return new Request<>(command, reply);
    }
  }

  public DecisionLoop(
      Store store, Leadership leadership, List<Observer> observers, ClusterClock clock) {
    this.store = store;
    this.leadership = leadership;
    this.observers = observers;
    this.clock = clock;
    this.thread = Thread.ofPlatform().name("candor-decisions").daemon().unstarted(this::run);
  }

  /** Has it mirror its nodes in every term. It comes before {@link #start}. */
  public void orchestrate(Orchestrator started) {
    orchestrator = started;
  }

  /** Says where a server that has its store to itself listens. It comes before {@link #start}. */
  public void settle(String place) {
    whereabouts = place;
  }

  /** Says where notices may go. It comes before {@link #start}. */
  public void notifyTo(Destinations allowed) {
    destinations = allowed;
  }

  public Optional<Orchestrator> orchestrator() {
    return Optional.ofNullable(orchestrator);
  }

  /** Has the command come before the first pass, whenever this server comes to lead. */
  public <T> CompletableFuture<T> openWith(Command<T> command) {
    Opening<T> opening = new Opening<>(command, new CompletableFuture<>());
    openings.add(opening);
    return opening.result();
  }

  /**
   * Begins. If this server may lead now, it returns after the first turn's commit.
   *
   * @throws StoreFailure or {@link Unavailable} if the store fails, and waiting would not help
   */
  public void start() {
    try {
      first = leadership.mayLoad() ? load() : null;
    } catch (StoreFailure failure) {
      if (!leadership.waitsOut(failure)) {
        throw failure;
      }
      leadership.steppedDown(failure);
    }
    CompletableFuture<?> firstTurn = first == null ? null : submit(Commands.config());
    thread.start();
    try {
      Optional.ofNullable(firstTurn).ifPresent(DecisionLoop::await);
    } catch (Unavailable unconfirmed) {
      if (!leadership.isShared()) {
        throw unconfirmed;
      }
    }
  }

  /** The reply comes after the commit, or is the scheduler's refusal, or {@link Unavailable}. */
  public <T> CompletableFuture<T> submit(Command<T> command) {
    return add(command, true);
  }

  /** The same for a command that can wait a moment for others to share its turn. */
  public <T> CompletableFuture<T> submitSoon(Command<T> command) {
    return add(command, false);
  }

  private <T> CompletableFuture<T> add(Command<T> command, boolean atOnce) {
    Request<T> request = new Request<>(command, new CompletableFuture<>());
    if (!inbox.add(request, atOnce)) {
      request.fail(closedBy);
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

  /** Calls for a turn. Unlike a submit it never waits, so the deciding thread may do it too. */
  public void wake() {
    inbox.wake();
  }

  /** There is news of the lease. */
  public void reconsider() {
    if (!leadership.isCertain()) {
      inbox.wake();
    }
  }

  @Override
  public void close() {
    stopping = true;
    inbox.wake();
    Workers.join(thread);
  }

  private void run() {
    try {
      do {
        if (first != null || leadership.mayLoad()) {
          Throwable failure = serveOneTerm();
          observers.forEach(observer -> observer.dropped(clock.millis()));
          orchestrator().ifPresent(Orchestrator::dropped);
          if (failure != null || !stopping) {
            leadership.steppedDown(failure);
          }
        } else {
          long pause = leadership.millisOfPause();
          inbox.take(pause > 0 || !leadership.isShared() ? pause : Long.MAX_VALUE);
        }
      } while (!stopping);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the failure that ended it, if one did. */
  private @Nullable Throwable serveOneTerm() throws InterruptedException {
    LeaderState loaded = first;
    first = null;
    Committer committer;
    try {
      committer = new Committer(store, observers, inbox::wake);
    } catch (OutOfMemoryError noThread) {
      closeInbox(noThread, List.of());
      return noThread;
    }
    List<Request<?>> taken = new ArrayList<>();
    Throwable thrown = null;
    try {
      LeaderState cluster = loaded == null ? load() : loaded;
      openings.removeIf(opening -> opening.result().isDone());
      openings.forEach(opening -> taken.add(opening.request()));
      taken.addAll(inbox.take(0));
      do {
        Batch batch = decide(cluster, List.copyOf(taken));
        committer.add(leadership.doubt().map(batch::proving).orElse(batch));
        taken.clear();
        taken.addAll(inbox.take(carriesOn(committer) ? millisToNextTurn(cluster) : 0));
      } while (carriesOn(committer));
      if (stopping && leadership.isCertain()) {
        // One last turn, so that no timer is overdue at the moment stored as the last alive.
        committer.add(decide(cluster, List.of()).proving(() -> {}));
      }
    } catch (RuntimeException | Error failure) {
      thrown = failure;
    } finally {
      closeInbox(thrown == null ? committer.failure() : thrown, taken);
      committer.finish();
    }
    return thrown == null ? committer.failure() : thrown;
  }

  private Batch decide(LeaderState cluster, List<Request<?>> requests) {
    leadership.watchdog().begin();
    try {
      return cluster.decide(requests, clock);
    } finally {
      leadership.watchdog().end();
    }
  }

  private void closeInbox(@Nullable Throwable cause, List<Request<?>> taken) {
    closedBy = cause;
    List<Request<?>> left = inbox.setOpen(false);
    taken.forEach(request -> request.fail(cause));
    left.forEach(request -> request.fail(cause));
  }

  private boolean carriesOn(Committer committer) {
    return !stopping && committer.failure() == null && !leadership.mustStepDown();
  }

  private long millisToNextTurn(LeaderState cluster) {
    long longest = leadership.isRecovering() ? RECOVERING_TURN_MILLIS : Long.MAX_VALUE;
    OptionalLong next = cluster.nextTurn();
    return next.isPresent() ? Math.min(longest, next.getAsLong() - clock.millis()) : longest;
  }

  private LeaderState load() {
    Loaded loaded = store.load(clock.millis() + clock.offset());
    long now = clock.resume(loaded);
    LeaderState cluster =
        new LeaderState(loaded, now, clock::steadyMillis, orchestrator, whereabouts, destinations);
    store.latestRuns(
        RUNS_READ_AT_LOAD,
        run ->
            cluster.scheduler().recall(run.job(), run.attempt(), run.termination(), run.endedAt()));
    observers.forEach(observer -> observer.loaded(loaded, now));
    inbox.setOpen(true);
    return cluster;
  }
}
