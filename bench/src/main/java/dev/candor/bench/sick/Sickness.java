package dev.candor.bench.sick;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A time in which one node fails the tasks that start on it, within half a minute. No check finds
 * it.
 *
 * @param node null for an outage that hits them all
 * @param percent of the attempts
 */
record Sickness(@Nullable String node, long from, long until, int percent) {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int DAYS_BETWEEN = 200;
  private static final int DAYS_BETWEEN_OUTAGES = 10;
  private static final long OUTAGE = Duration.ofMinutes(10).toMillis();

  static List<Sickness> episodes(Random dice, int nodes, long until) {
    List<Sickness> all = new ArrayList<>();
    for (long episode = nodes * until / DAY / DAYS_BETWEEN; episode > 0; episode--) {
      long from = dice.nextLong(until);
      all.add(
          new Sickness(
              "n" + dice.nextInt(nodes),
              from,
              from + (long) (DAY * dice.nextExponential()),
              dice.nextInt(4) == 0 ? 50 : 100));
    }
    for (long outage = until / DAY / DAYS_BETWEEN_OUTAGES; outage > 0; outage--) {
      long from = dice.nextLong(until);
      all.add(new Sickness(null, from, from + OUTAGE, 100));
    }
    return all;
  }

  boolean holdsAt(long moment) {
    return from <= moment && moment < until;
  }
}
