package dev.candor.bench.sick;

import dev.candor.model.attempt.Attempt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * One job, and what is wrong with it.
 *
 * @param runs how long each task takes, if all goes well
 * @param seed decides which of its tasks have bad inputs
 */
record Work(long at, String user, String file, int cores, long runs, Flaw flaw, long seed) {
  private static final int USERS = 40;
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final double LOAD = 0.85;

  /** What is wrong with a job. */
  enum Flaw {
    NONE,
    /** Every attempt fails within two minutes. */
    BROKEN,
    /** A fifth of its tasks always fail at once. */
    SCATTERED_INPUTS,
    /** Its tasks 5 to 24 do. */
    ADJACENT_INPUTS,
    /** One attempt in ten fails, at any moment. */
    FLAKY,
    /** It fails on the first node, to take that from others. */
    SPITEFUL
  }

  /** In order of arrival, for so many cores. */
  static List<Work> arrivals(Random dice, int cores, long until) {
    List<Work> all = new ArrayList<>();
    for (double at = 0; at < (double) until; ) {
      String user = "user" + (int) (USERS * Math.pow(dice.nextDouble(), 2));
      int kind = dice.nextInt(10);
      boolean gang = kind == 0;
      int tasks =
          gang ? dice.nextInt(2, 9) : kind < 4 ? (int) Math.exp(dice.nextDouble(1.4, 5.3)) : 1;
      // Workflow tools send many single jobs at once, which are broken alike.
      int jobs = kind == 9 ? dice.nextInt(2, 30) : 1;
      int each = gang ? 4 : dice.nextInt(1, 3);
      long runs = Math.min(24 * HOUR, (long) (HOUR * Math.exp(dice.nextGaussian(0.3, 1.2))));
      Flaw flaw = flaw(dice, user);
      String file =
          "{command: work, count: %s, gang: %s, retries: %s, resources: {cpu: %s}, time_limit: 36h%s}"
              .formatted(
                  tasks,
                  gang,
                  2 * dice.nextInt(2),
                  each,
                  flaw == Flaw.SPITEFUL && !gang ? ", only_nodes: [n0, n1, n2, n3]" : "");
      for (int job = 0; job < jobs; job++) {
        all.add(
            new Work(
                (long) at,
                user,
                file,
                each,
                flaw == Flaw.SPITEFUL ? 10_000 : runs,
                flaw,
                dice.nextLong()));
      }
      at +=
          flaw == Flaw.BROKEN || flaw == Flaw.SPITEFUL
              ? 0
              : dice.nextExponential() * jobs * tasks * each * (double) runs / (LOAD * cores);
    }
    return all;
  }

  private static Flaw flaw(Random dice, String user) {
    int percent = dice.nextInt(100);
    if (user.equals("user" + (USERS - 1))) {
      return Flaw.SPITEFUL;
    }
    return percent < 10
        ? Flaw.BROKEN
        : percent < 13
            ? Flaw.SCATTERED_INPUTS
            : percent < 15 ? Flaw.ADJACENT_INPUTS : percent < 20 ? Flaw.FLAKY : Flaw.NONE;
  }

  /** Tasks differ by up to half. */
  long lengthOf(int task) {
    return (long) ((double) runs * new SplittableRandom(seed + task).nextDouble(0.5, 1.5));
  }

  /** After how long the attempt fails by the job's own fault, if it does. */
  OptionalLong failsAfter(Attempt attempt, Random dice) {
    int task = attempt.id().task();
    long early =
        (long) (new SplittableRandom(seed).nextDouble(2_000, 100_000) * dice.nextDouble(0.8, 1.2));
    boolean fails =
        switch (flaw) {
          case NONE -> false;
          case BROKEN -> true;
          case SCATTERED_INPUTS -> new SplittableRandom(seed - task).nextInt(5) == 0;
          case ADJACENT_INPUTS -> task >= 5 && task < 25;
          case FLAKY -> dice.nextInt(10) == 0;
          case SPITEFUL -> attempt.node().equals("n0");
        };
    return fails
        ? OptionalLong.of(
            Math.min(
                lengthOf(task), flaw == Flaw.FLAKY ? dice.nextLong(lengthOf(task) + 1) : early))
        : OptionalLong.empty();
  }
}
