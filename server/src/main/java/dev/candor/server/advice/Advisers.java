package dev.candor.server.advice;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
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
  private final Runs runs;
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

  public Advisers(DecisionLoop loop, Runs runs, int atOnce) {
    this.loop = loop;
    this.runs = runs;
    this.bidders = new Workers("candor-bidder", atOnce);
    this.thorough = new Workers("candor-adviser", atOnce);
  }

  /** Empty unless the job waits. */
  public Optional<WhyView> why(long job) {
    // Copying a large cluster costs the deciding thread, and is in vain with no adviser free.
    if (!thorough.hasPlace() && !loop.ask(Commands.read(Budget::isSmall))) {
      return takeTurn(inspector -> inspector.why(job))
          .filter(why -> why.reason() != null)
          .map(Adviser::withoutForecast);
    }
    return takeTurn(inspector -> inspector.snapshot(job)).map(snapshot -> why(job, snapshot));
  }

  private WhyView why(long job, Snapshot snapshot) {
    Budget budget = Budget.of(WHY_TIME);
    WhyView why =
        thorough
            .tryStart(() -> adviser(snapshot, budget).why())
            .map(answer -> await(answer, budget).orElseGet(() -> withoutForecast(snapshot)))
            .orElseGet(
                () ->
                    Budget.isSmall(snapshot)
                        ? hurried.call(() -> adviser(snapshot, Budget.of(Duration.ZERO)).why())
                        : withoutForecast(snapshot));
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

  private static WhyView withoutForecast(Snapshot snapshot) {
    return Adviser.withoutForecast(requireNonNull(snapshot.subject()));
  }

  /** Empty if the answer is still not there a little after its budget was spent. */
  private static Optional<WhyView> await(CompletableFuture<WhyView> answer, Budget budget) {
    while (true) {
      boolean last = budget.isSpent();
      Optional<WhyView> given = briefly(answer);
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
  public DryRunView dryRun(BooleanSupplier abandoned, Function<Adviser, DryRunView> command) {
    Function<Budget, DryRunView> play =
        given -> command.apply(adviser(takeTurn(Inspector::snapshot), given));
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
  public DryRunView dryRunWithin(Budget budget, Function<Adviser, DryRunView> command) {
    return bidders.call(() -> command.apply(adviser(takeTurn(Inspector::snapshot), budget)));
  }

  private <T> T takeTurn(Function<Inspector, T> snapshot) {
    snapshots.acquireUninterruptibly();
    try {
      return loop.ask(Commands.read(snapshot));
    } finally {
      snapshots.release();
    }
  }

  private Adviser adviser(Snapshot snapshot, Budget budget) {
    return new Adviser(snapshot, runs.history(), budget);
  }
}
