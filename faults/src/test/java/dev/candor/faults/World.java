package dev.candor.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Virtual time, the one source of chance, and the trace. Everything happens in its steps, on one
 * thread, so a seed decides a whole run.
 */
final class World {
  private record Step(long at, long order, Runnable work) {}

  /** Put into words only if someone reads it. */
  private record Line(long at, String who, String format, List<Object> values) {}

  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::order));
  private final List<Line> trace = new ArrayList<>();
  final RandomGenerator dice;
  private long now;
  private long scheduled;

  World(long seed) {
    dice = new SplittableRandom(seed);
  }

  long now() {
    return now;
  }

  void after(long millis, Runnable work) {
    steps.add(new Step(now + Math.max(0, millis), scheduled++, work));
  }

  /** Returns false if the time ran out first. */
  boolean runUntil(long deadline, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      if (steps.element().at() > deadline) {
        return false;
      }
      Step step = steps.remove();
      now = step.at();
      step.work().run();
    }
    return true;
  }

  boolean oneIn(int times) {
    return dice.nextInt(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }

  /** From 1 up to the longest, with every order of magnitude as likely as any other. */
  long anyMillis(long longest) {
    return (long) StrictMath.pow((double) longest, dice.nextDouble());
  }

  void note(String who, String format, Object... values) {
    trace.add(new Line(now, who, format, Arrays.asList(values)));
  }

  String trace() {
    return trace.stream()
        .map(
            line ->
                "%4d.%03d  %-9s %s\n"
                    .formatted(
                        line.at() / 1_000,
                        line.at() % 1_000,
                        line.who(),
                        line.format().formatted(line.values().toArray())))
        .collect(Collectors.joining());
  }
}
