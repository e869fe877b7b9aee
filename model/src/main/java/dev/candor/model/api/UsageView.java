package dev.candor.model.api;

import dev.candor.model.budget.BudgetView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.text.Coded;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster gave, and what jobs waited for, in one period.
 *
 * @param since inclusive; null for the cluster's whole life
 * @param until exclusive
 * @param all under an empty name
 * @param queues by path; each includes the queues beneath it
 * @param users by name
 * @param budgets as they stand now, whatever the period
 */
public record UsageView(
    @Nullable Instant since,
    Instant until,
    Total all,
    List<Total> queues,
    List<Total> users,
    Forecasts forecasts,
    List<BudgetView> budgets) {
  /** An older server gives no budgets. */
  public UsageView {
    budgets = Objects.requireNonNullElse(budgets, List.of());
  }

  /**
   * The sums for one queue or user.
   *
   * @param attempts those that ran in the period
   * @param asked what they held during it
   * @param measured the part of {@code asked} whose use is known
   * @param used out of {@code measured}: cpu time, and peak memory times the time held. A resource
   *     that was never measured is absent from both
   * @param lost to preemption, by the receipts of the period
   * @param waitedSeconds summed over jobs
   * @param cure null for a user, and where no job waited
   * @param advice the cure in one sentence, with its numbers
   */
  public record Total(
      String name,
      long attempts,
      ResourceSeconds asked,
      ResourceSeconds measured,
      ResourceSeconds used,
      ResourceSeconds lost,
      Map<WaitReason, Double> waitedSeconds,
      @Nullable Cure cure,
      @Nullable String advice) {}

  /** What would remove the largest part of the waiting. */
  public enum Cure implements Coded {
    HARDWARE,
    /** Room is short, but most of what tasks hold goes unused. */
    SMALLER_REQUESTS,
    LIMIT,
    /** Of nodes, or of the server. */
    REPAIR,
    /** The jobs waited by their own doing, or for a window. */
    NONE
  }

  /**
   * How the first forecast for each job compared with its real start, over the starts of the
   * period. A median is null where its count is 0.
   *
   * @param medianErrorSeconds of {@code estimated_start}, early and late alike
   * @param medianSignedErrorSeconds above 0 if jobs started later than expected
   * @param countByLimits those of the forecasts that also had a {@code start_by_limits}
   */
  public record Forecasts(
      long count,
      @Nullable Double medianErrorSeconds,
      @Nullable Double medianSignedErrorSeconds,
      long countByLimits,
      @Nullable Double medianErrorByLimitsSeconds) {}
}
