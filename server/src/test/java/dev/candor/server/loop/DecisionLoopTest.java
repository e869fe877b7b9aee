package dev.candor.server.loop;

import static dev.candor.server.Running.PATIENCE;
import static dev.candor.server.Running.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.NodeView;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.Submitter;
import dev.candor.server.Logs;
import dev.candor.server.lead.Duty;
import dev.candor.server.lead.Leadership;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The threads, over a real store whose commits a test can hold up or report as failed. */
class DecisionLoopTest {
  @RegisterExtension final Logs logs = new Logs();
  @RegisterExtension final ThreadLimit threads = new ThreadLimit();

  private final Semaphore gate = new Semaphore(1);
  private final AtomicInteger failuresToCome = new AtomicInteger();
  private Store store;
  private Leadership leadership;
  private DecisionLoop loop;

  @BeforeEach
  void start(@TempDir Path folder) {
    store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry());
    Store gated =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (_, method, arguments) -> {
                  gate.acquire();
                  gate.release();
                  Object result = method.invoke(store, arguments);
                  if (failuresToCome.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                    throw new StoreFailure("no word from the disk", new IOException());
                  }
                  return result;
                });
    leadership = new Leadership(gated, null, new ClusterClock(Clocks.SYSTEM));
    loop = new DecisionLoop(gated, leadership, List.of(), new ClusterClock(Clocks.SYSTEM));
    loop.start();
  }

  @AfterEach
  void stop() {
    gate.release();
    loop.close();
    store.close();
  }

  @Test
  void decidingGoesOnDuringACommitButNotEvenAReadLeavesBeforeIt() throws InterruptedException {
    CompletableFuture<SubmittedJobs> submitted = holdUpASubmit();
    CompletableFuture<Boolean> read =
        decided(Commands.read(inspector -> inspector.status(1).isPresent()));
    CompletableFuture<Optional<NodeView>> refused =
        decided(Commands.drain("nope", null, null, "root"));
    assertThat(List.of(submitted, read, refused)).noneMatch(CompletableFuture::isDone);

    gate.release();
    assertThat(read).succeedsWithin(PATIENCE).isEqualTo(true);
    assertThat(submitted).isCompleted();
    assertThat(refused).failsWithin(PATIENCE);
  }

  @Test
  void whenAnOutcomeIsUnknownTheTablesDecideAndLaterBatchesAreDropped()
      throws InterruptedException {
    CompletableFuture<SubmittedJobs> stored = holdUpASubmit();
    CompletableFuture<SubmittedJobs> later = decided(submit());
    failuresToCome.set(3); // The commit, and two loads.
    gate.release();

    assertThatThrownBy(() -> DecisionLoop.await(stored)).isInstanceOf(Unavailable.class);
    assertThatThrownBy(() -> DecisionLoop.await(later)).isInstanceOf(Unavailable.class);
    eventually(() -> failuresToCome.get() == 0 && leadership.isCertain());
    assertThat(liveJobs()).containsExactly(1L);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("no word from the disk");
  }

  @Test
  void aRequestThatComesJustAfterAFailureIsToldItsCause() throws InterruptedException {
    var _ = holdUpASubmit();
    failuresToCome.set(Integer.MAX_VALUE);
    gate.release();
    eventually(() -> !leadership.isCertain());

    assertThatThrownBy(() -> loop.ask(submit())).hasMessageContaining("no word from the disk");
    eventually(() -> !logs.takeWarnings().isEmpty());
  }

  @Test
  void aFaultWhileDecidingUndoesThatTurn() {
    loop.ask(submit());
    Command<Boolean> faulty =
        (cluster, now) -> {
          var _ = submit().apply(cluster, now);
          throw new IllegalStateException("broken invariant");
        };

    assertThatThrownBy(() -> loop.ask(faulty)).isInstanceOf(Unavailable.class);
    eventually(() -> !logs.lines().isEmpty() && leadership.isCertain());
    assertThat(liveJobs()).containsExactly(1L);
    assertThat(logs.takeWarnings())
        .singleElement()
        .asString()
        .startsWith("ERROR a fault in Candor");
  }

  @Test
  void aTermThatGetsNoThreadForItsCommitsIsTriedAgain() {
    threads.refuseNext();
    failuresToCome.set(1);

    assertThatThrownBy(() -> loop.ask(submit())).isInstanceOf(Unavailable.class);
    eventually(() -> threads.hasRefused() && leadership.isCertain());
    assertThat(liveJobs()).containsExactly(1L);
    assertThat(logs.takeWarnings()).hasSize(2).last().asString().contains("a fault in Candor");
  }

  @Test
  void aClosedLoopAnswersAtOnce() {
    loop.close();

    assertThat(loop.submit(submit())).isCompletedExceptionally();
  }

  private CompletableFuture<SubmittedJobs> holdUpASubmit() throws InterruptedException {
    gate.acquire();
    CompletableFuture<SubmittedJobs> reply = loop.submit(submit());
    eventually(gate::hasQueuedThreads);
    return reply;
  }

  /** Returns once the deciding thread has taken the command up. */
  private <T> CompletableFuture<T> decided(Command<T> command) throws InterruptedException {
    CountDownLatch taken = new CountDownLatch(1);
    CompletableFuture<T> reply =
        loop.submit(
            (cluster, now) -> {
              taken.countDown();
              return command.apply(cluster, now);
            });
    taken.await();
    return reply;
  }

  private List<Long> liveJobs() {
    return loop.ask(
        Commands.read(
            inspector ->
                Stream.of(1L, 2L).filter(id -> inspector.status(id).isPresent()).toList()));
  }

  private static Command<SubmittedJobs> submit() {
    return Commands.submit(
        JobFile.parse("command: x").jobs(),
        new Submitter("ann", false, null),
        null,
        Map.of(),
        _ -> Optional.empty());
  }

  @Test
  void aReadThatThrowsFailsAlone() throws InterruptedException {
    CompletableFuture<SubmittedJobs> beside = holdUpASubmit();
    CompletableFuture<Object> broken =
        decided(
            Commands.read(
                _ -> {
                  throw new IllegalStateException("a bug");
                }));
    gate.release();

    assertThatThrownBy(() -> DecisionLoop.await(broken)).hasMessage("a bug");
    assertThat(beside).isCompleted();
    assertThat(liveJobs()).containsExactly(1L);
  }

  @Test
  void soDoesAnObserverOnWhichNothingRests() {
    loop.close();
    Observer broken =
        new Observer() {
          @Override
          public void loaded(Loaded loaded, long now) {}

          @Override
          public void committed(List<Event> events, List<Write> writes) {
            throw new IllegalStateException("a bug");
          }
        };
    loop =
        new DecisionLoop(
            store,
            leadership,
            List.of(new IsolatedObserver(broken)),
            new ClusterClock(Clocks.SYSTEM));
    loop.start();

    loop.ask(submit());
    loop.ask(submit());

    assertThat(liveJobs()).containsExactly(1L, 2L);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("scheduling goes on");
  }

  @Test
  void aTurnThatHangsIsToldToEveryRequestUntilItEnds() {
    loop.close();
    AtomicLong steady = new AtomicLong();
    leadership =
        new Leadership(
            store, null, new ClusterClock(new Clocks(steady::get, steady::get, Optional::empty)));
    loop = new DecisionLoop(store, leadership, List.of(), new ClusterClock(Clocks.SYSTEM));
    loop.start();

    Duty during =
        loop.ask(
            (_, _) -> {
              steady.addAndGet(60_000);
              Duty duty = leadership.duty();
              return _ -> duty;
            });

    assertThat(during).asString().contains("deciding thread has hung");
    assertThat(leadership.duty()).isEqualTo(new Duty.Serve());
    assertThat(logs.takeWarnings()).singleElement().asString().contains("gives up the lead");
  }
}
