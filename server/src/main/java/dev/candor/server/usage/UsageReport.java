package dev.candor.server.usage;

import dev.candor.model.api.UsageView;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.store.UsageSum;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds the store's sums up by user, and up the queue tree. */
public final class UsageReport {
  private final SortedMap<String, UsageSum> queues = new TreeMap<>();
  private final SortedMap<String, UsageSum> users = new TreeMap<>();
  private UsageSum all =
      new UsageSum(
          "",
          "",
          0,
          ResourceSeconds.NONE,
          ResourceSeconds.NONE,
          ResourceSeconds.NONE,
          ResourceSeconds.NONE,
          WaitTotals.NONE);

  /** Queues above {@code top} are left out, since the sums are only a part of theirs. */
  public UsageReport(List<UsageSum> sums, @Nullable String top) {
    int shortest = top == null ? 1 : top.length();
    for (UsageSum sum : sums) {
      all = all.plus(sum);
      users.merge(sum.user(), sum, UsageSum::plus);
      String leaf = sum.queue();
      for (int end = leaf.length(); end >= shortest; end = leaf.lastIndexOf('.', end - 1)) {
        queues.merge(leaf.substring(0, end), sum, UsageSum::plus);
      }
    }
  }

  /**
   * The sum of several clusters' totals for one name, with advice for the whole unless it is a
   * user's.
   */
  public static UsageView.Total sum(List<UsageView.Total> parts, boolean advised) {
    UsageSum sum = parts.stream().map(UsageReport::sumOf).reduce(UsageSum::plus).orElseThrow();
    return total(parts.getFirst().name(), sum, advised ? Advice.of(sum) : null);
  }

  private static UsageSum sumOf(UsageView.Total total) {
    WaitTotals waited = WaitTotals.NONE;
    for (Map.Entry<WaitReason, Double> part : total.waitedSeconds().entrySet()) {
      waited = waited.plus(part.getKey(), Math.round(part.getValue() * 1_000));
    }
    return new UsageSum(
        "",
        "",
        total.attempts(),
        total.asked(),
        total.measured(),
        total.used(),
        total.lost(),
        waited);
  }

  public UsageView view(
      @Nullable Instant since,
      Instant until,
      UsageView.Forecasts forecasts,
      List<BudgetView> budgets) {
    return new UsageView(
        since,
        until,
        total("", all, Advice.of(all)),
        queues.entrySet().stream()
            .map(queue -> total(queue.getKey(), queue.getValue(), Advice.of(queue.getValue())))
            .toList(),
        users.entrySet().stream().map(user -> total(user.getKey(), user.getValue(), null)).toList(),
        forecasts,
        budgets);
  }

  private static UsageView.Total total(String name, UsageSum sum, @Nullable Advice advice) {
    return new UsageView.Total(
        name,
        sum.attempts(),
        sum.asked(),
        sum.measured(),
        sum.used(),
        sum.lost(),
        sum.waited().seconds(),
        advice == null ? null : advice.cure(),
        advice == null ? null : advice.sentence());
  }
}
