package dev.candor.server.advice;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobNaming;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
import dev.candor.scheduler.explain.WhyFacts;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Workers;
import dev.candor.simulator.forecast.Adviser;
import dev.candor.simulator.forecast.Budget;
import dev.candor.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Gives each question a snapshot, a thread and a budget. Only a few get any time at once, and the
 * rest share one thread, so that no number of them can starve scheduling.
 */
public final class Advisers {
  private static final Duration WHY_TIME = Duration.ofMillis(500);
  private static final Duration DRY_RUN_TIME = Duration.ofSeconds(5);

  /** An adviser looks at its budget only between passes, and one of those may be long. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  private final DecisionLoop loop;
  private final Workers thorough;

  /** Snapshots cost the deciding thread, so it takes at most one in a turn. */
  private final Semaphore snapshots = new Semaphore(1, true);

  /** Does only the assured work, for questions that find every other place taken. */
  private final Workers hurried = new Workers("candor-hurried", 1);

  /**
   * Routers' questions have places of their own, so that a flood of submits leaves {@code why} its
   * forecasts.
   */
  private final Workers bidders;

  public Advisers(DecisionLoop loop, int atOnce) {
    this.loop = loop;
    this.bidders = new Workers("candor-bidder", atOnce);
    this.thorough = new Workers("candor-adviser", atOnce);
  }

  /** Empty unless the job waits. */
  public Optional<WhyView> why(long job, JobNaming naming) {
    Budget budget = Budget.of(WHY_TIME);
    CompletableFuture<Optional<WhyFacts>> present = new CompletableFuture<>();
    // The place comes before the snapshot, which on a large cluster costs the deciding thread.
    CompletableFuture<Optional<WhyView>> answer =
        thorough.tryStart(() -> play(job, budget, naming, present::complete)).orElse(null);
    if (answer != null) {
      var _ =
          answer.exceptionally(
              failure -> {
                present.completeExceptionally(failure);
                return Optional.empty();
              });
      return DecisionLoop.await(present)
          .flatMap(
              facts ->
                  await(answer, budget)
                      .orElseGet(() -> Optional.of(Adviser.withoutForecast(facts, naming))));
    }
    return loop.ask(Commands.read(Budget::isSmall))
        ? hurried.call(() -> play(job, Budget.of(Duration.ZERO), naming, _ -> {}))
        : takeTurn(inspector -> inspector.whyFacts(job))
            .map(facts -> Adviser.withoutForecast(facts, naming));
  }

  /** Tells of the facts at once, since whoever asks may not wait for the forecast. */
  private Optional<WhyView> play(
      long job, Budget budget, JobNaming naming, Consumer<Optional<WhyFacts>> present) {
    Optional<Snapshot> snapshot = takeTurn(inspector -> inspector.snapshot(job));
    present.accept(snapshot.map(Snapshot::subject));
    return snapshot.map(taken -> noteForecast(job, taken, adviser(taken, budget, naming).why()));
  }

  private WhyView noteForecast(long job, Snapshot snapshot, WhyView why) {
    Instant start = why.estimatedStart();
    if (start != null) {
      Long byLimits = why.startByLimits() == null ? null : why.startByLimits().toEpochMilli();
      // The answer promises nothing about this note, so it need not wait for the disk.
      var _ =
          loop.submit(
              Commands.write(
                  new Write.Forecasted(job, snapshot.at(), start.toEpochMilli(), byLimits)));
    }
    return why;
  }

  /** Empty if the answer is still not there a little after its budget was spent. */
  private static <T> Optional<T> await(CompletableFuture<T> answer, Budget budget) {
    while (true) {
      boolean last = budget.isSpent();
      Optional<T> given = briefly(answer);
      if (given.isPresent() || last) {
        return given;
      }
    }
  }

  private static <T> Optional<T> briefly(CompletableFuture<T> answer) {
    return DecisionLoop.await(
        answer
            .thenApply(Optional::of)
            .completeOnTimeout(Optional.empty(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Throws what the real command would. The play ends early once the question is abandoned. */
  public DryRunView dryRun(
      JobNaming naming, BooleanSupplier abandoned, Function<Adviser, DryRunView> command) {
    return dryRun(Inspector::snapshot, naming, abandoned, command);
  }

  /** The same, on a copy that has this job however deep it lies. */
  public DryRunView dryRun(
      long job,
      JobNaming naming,
      BooleanSupplier abandoned,
      Function<Adviser, DryRunView> command) {
    return dryRun(
        inspector -> inspector.snapshot(job).orElseGet(inspector::snapshot),
        naming,
        abandoned,
        command);
  }

  private DryRunView dryRun(
      Function<Inspector, Snapshot> snapshot,
      JobNaming naming,
      BooleanSupplier abandoned,
      Function<Adviser, DryRunView> command) {
    Function<Budget, DryRunView> play =
        given -> command.apply(adviser(takeTurn(snapshot), given, naming));
    Budget budget = Budget.of(DRY_RUN_TIME);
    CompletableFuture<DryRunView> answer = thorough.tryStart(() -> play.apply(budget)).orElse(null);
    if (answer == null) {
      return hurried.call(() -> play.apply(Budget.of(Duration.ZERO)));
    }
    while (briefly(answer).isEmpty()) {
      if (abandoned.getAsBoolean()) {
        budget.abandon();
      }
    }
    return answer.join();
  }

  /** A dry run that waits for its place. The wait comes out of the budget's time. */
  public DryRunView dryRunWithin(
      Budget budget, JobNaming naming, Function<Adviser, DryRunView> command) {
    return bidders.call(
        () -> command.apply(adviser(takeTurn(Inspector::snapshot), budget, naming)));
  }

  private <T> T takeTurn(Function<Inspector, T> snapshot) {
    snapshots.acquireUninterruptibly();
    try {
      return loop.ask(Commands.read(snapshot));
    } finally {
      snapshots.release();
    }
  }

  private Adviser adviser(Snapshot snapshot, Budget budget, JobNaming naming) {
    return new Adviser(snapshot, budget, naming);
  }
}
