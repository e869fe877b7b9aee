package dev.candor.model.time;

import dev.candor.model.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the wall clock calls the moments of the cluster's time. The two agree until the wall clock
 * is first set. Both are in milliseconds since 1970.
 *
 * @param steps in order of time
 */
public record ClockSteps(List<Step> steps) {
  public static final ClockSteps NONE = new ClockSteps(List.of());

  /** Clocks that differ by no more than this agree. */
  public static final long TOLERANCE_MILLIS = 1_000;

  private static final long LONGEST_SLIP_MILLIS = Duration.ofDays(1).toMillis();

  /**
   * From a moment on, the wall clock is ahead by the offset.
   *
   * @param skipped how much of the time just before never passed: a server followed a clock that
   *     was ahead
   */
  public record Step(long at, long offset, long skipped) {}

  public ClockSteps {
    steps = List.copyOf(steps);
  }

  /** The present one. */
  public long offset() {
    return steps.isEmpty() ? 0 : steps.getLast().offset();
  }

  /** A step that undoes recent ones shows that they were slips, and they are forgotten. */
  public ClockSteps then(Step step) {
    for (int i = steps.size() - 1; i >= 0 && step.skipped() == 0; i--) {
      Step slip = steps.get(i);
      if (slip.skipped() > 0 || step.at() - slip.at() > LONGEST_SLIP_MILLIS) {
        break;
      }
      ClockSteps before = new ClockSteps(steps.subList(0, i));
      if (Math.abs(before.offset() - step.offset()) <= TOLERANCE_MILLIS) {
        return before;
      }
    }
    return new ClockSteps(Stream.concat(steps.stream(), Stream.of(step)).toList());
  }

  /** As the wall clock stood at that moment. */
  public long name(long moment) {
    return name(moment, moment);
  }

  /** As the wall clock stood at another, later moment. Two such names differ by a true duration. */
  public long name(long moment, long seenAt) {
    long offset = 0;
    long skipped = 0;
    for (Step step : steps) {
      if (step.at() <= seenAt) {
        offset = step.offset();
        skipped += Math.clamp(step.at() - moment, 0, step.skipped());
      } else if (moment > step.at() - step.skipped()) {
        return step.at() + step.offset();
      }
    }
    return moment + offset + skipped;
  }

  /** The moment with this name. Of two it is the later, and of none the step that passed it by. */
  public long moment(long name) {
    long end = Long.MAX_VALUE;
    for (Step step : steps.reversed()) {
      if (step.at() + step.offset() <= name) {
        return Math.min(name - step.offset(), end);
      }
      end = step.at();
    }
    return Math.min(name, end);
  }

  /** How far a clock's reading lies outside the span in which it was taken; 0 if it agrees. */
  public static long beyond(long reading, long from, long to) {
    long error = reading - Math.clamp(reading, from, to);
    return Math.abs(error) > TOLERANCE_MILLIS ? error : 0;
  }

  /** "1h ahead", for a log line. */
  public static String words(long step) {
    return Durations.format(Math.round(Math.abs(step) / 1e3) * 1_000)
        + (step > 0 ? " ahead" : " back");
  }
}
