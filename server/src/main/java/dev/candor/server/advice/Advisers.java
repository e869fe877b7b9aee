package dev.candor.server.advice;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Workers;
import dev.candor.simulator.forecast.Adviser;
import dev.candor.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Gives each question a snapshot, a thread and a budget. Only a few get any budget at once, and the
 * rest are answered without a forecast, so that no number of them can starve scheduling.
 */
public final class Advisers {
  private static final Duration WHY_BUDGET = Duration.ofMillis(500);
  private static final Duration DRY_RUN_BUDGET = Duration.ofSeconds(5);

  /** An adviser looks at the time only between passes, and one of those may be long. */
  private static final Duration WHY_PATIENCE = Duration.ofMillis(650);

  private final DecisionLoop loop;
  private final Runs runs;
  private final Workers thorough;

  /** Snapshots cost the deciding thread, so it takes at most one in a turn. */
  private final Semaphore snapshots = new Semaphore(1, true);

  /** Even with no budget, a dry run builds a copy of the scheduler to learn of a refusal. */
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
    return takeTurn(inspector -> inspector.snapshot(job)).map(snapshot -> why(job, snapshot));
  }

  private WhyView why(long job, Snapshot snapshot) {
    WhyView plain = adviser(snapshot, Duration.ZERO).why();
    WhyView why =
        thorough
            .tryStart(() -> adviser(snapshot, WHY_BUDGET).why())
            .map(
                answer ->
                    answer.completeOnTimeout(plain, WHY_PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
            .map(DecisionLoop::await)
            .orElse(plain);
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

  /** Throws what the real command would. */
  public DryRunView dryRun(Function<Adviser, DryRunView> command) {
    Function<Duration, DryRunView> play =
        budget -> command.apply(adviser(takeTurn(Inspector::snapshot), budget));
    return thorough
        .tryStart(() -> play.apply(DRY_RUN_BUDGET))
        .map(DecisionLoop::await)
        .orElseGet(() -> hurried.call(() -> play.apply(Duration.ZERO)));
  }

  /** A dry run that waits for its place, and spends of its budget only what that wait has left. */
  public DryRunView dryRunWithin(Duration budget, Function<Adviser, DryRunView> command) {
    long asked = System.nanoTime();
    return bidders.call(
        () ->
            command.apply(
                adviser(
                    takeTurn(Inspector::snapshot), budget.minusNanos(System.nanoTime() - asked))));
  }

  private <T> T takeTurn(Function<Inspector, T> snapshot) {
    snapshots.acquireUninterruptibly();
    try {
      return loop.ask(Commands.read(snapshot));
    } finally {
      snapshots.release();
    }
  }

  private Adviser adviser(Snapshot snapshot, Duration budget) {
    long deadline = System.nanoTime() + budget.toNanos();
    return new Adviser(snapshot, runs.history(), () -> System.nanoTime() - deadline >= 0);
  }
}
