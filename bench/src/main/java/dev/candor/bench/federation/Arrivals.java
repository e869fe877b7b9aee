package dev.candor.bench.federation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** A seeded stream of jobs that sleep, of mixed sizes and lengths. */
final class Arrivals {
  private static final List<Integer> CORES = List.of(1, 1, 2, 4);
  private static final double SHORTEST_SECONDS = 0.5;
  private static final double LONGEST_SECONDS = 6;

  /** Its time limit is twice what it needs, and a second. */
  record Arrival(Duration at, int cores, double seconds) {
    String file() {
      return String.format(
          Locale.ROOT,
          "{command: [sleep, '%.3f'], resources: {cpu: %s}, time_limit: %sms}",
          seconds,
          cores,
          Math.round(2_000 * seconds) + 1_000);
    }
  }

  private Arrivals() {}

  /** At random moments, they ask for this part of all cores over the whole period. */
  static List<Arrival> of(long seed, Duration period, int cores, double load) {
    Random random = new Random(seed);
    List<Arrival> all = new ArrayList<>();
    for (double work = 0; work < load * cores * period.toSeconds(); ) {
      Arrival next =
          new Arrival(
              Duration.ofMillis(random.nextLong(period.toMillis())),
              CORES.get(random.nextInt(CORES.size())),
              SHORTEST_SECONDS * Math.pow(LONGEST_SECONDS / SHORTEST_SECONDS, random.nextDouble()));
      all.add(next);
      work += next.cores() * next.seconds();
    }
    all.sort(Comparator.comparing(Arrival::at));
    return all;
  }
}
