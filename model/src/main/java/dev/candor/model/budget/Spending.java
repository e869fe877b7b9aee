package dev.candor.model.budget;

import dev.candor.model.resource.ResourceSeconds;
import org.jspecify.annotations.Nullable;

/**
 * What the ended attempts of one period have been charged.
 *
 * @param user empty for the queue as a whole
 * @param period its start on the wall clock
 * @param since the same in the cluster's time. An attempt is charged to the period of its start
 * @param firstUse the start of its first attempt, or null
 */
public record Spending(
    String queue,
    String user,
    Renewal per,
    long period,
    long since,
    @Nullable Long firstUse,
    ResourceSeconds spent) {
  /** Of nothing, in the period of that moment. The calendar is ahead of it by the offset. */
  public static Spending opening(String queue, String user, Renewal per, long now, long offset) {
    long period = per.start(now + offset);
    long since = per == Renewal.ONCE ? Long.MIN_VALUE : period - offset;
    return new Spending(queue, user, per, period, since, null, ResourceSeconds.NONE);
  }

  public Spending with(@Nullable Long first, ResourceSeconds amounts) {
    return new Spending(queue, user, per, period, since, first, amounts);
  }
}
