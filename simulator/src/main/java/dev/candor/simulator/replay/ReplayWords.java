package dev.candor.simulator.replay;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.util.Locale;
import java.util.Optional;

/** What the terminal and the HTML report both say of a replay. */
public final class ReplayWords {
  public static final int MOST_CAUSES = 3;

  private ReplayWords() {}

  public static String fidelity(Fidelity check) {
    double real = check.realMeanWaitSeconds();
    double replayed = check.replayedMeanWaitSeconds();
    String figures =
        "the mean wait was really %s, and is %s in a replay of what happened%s"
            .formatted(time(real), time(replayed), relative(real, replayed));
    if (check.faithful()) {
      return figures + ": they agree";
    }
    int refused = check.simulated().refused().size();
    return figures
        + ": they differ by more than 5%, so take this replay's figures as rough"
        + (check.schedulerDownSeconds() > 0
            ? "; for " + time(check.schedulerDownSeconds()) + " of the real wait no server ran"
            : "")
        + (refused > 0 ? "; the replay refused " + Words.count(refused, "job") : "");
  }

  /** Empty if both sides accept every job. */
  public static Optional<String> refusals(Comparison comparison) {
    int present = comparison.present().refused().size();
    int proposed = comparison.proposed().refused().size();
    if (present + proposed == 0) {
      return Optional.empty();
    }
    String now = present == 0 ? "" : Words.count(present, "job") + " at present";
    String then = proposed == 0 ? "" : Words.count(proposed, "job") + " as proposed";
    return Optional.of(
        now
            + (present > 0 && proposed > 0 ? " and " : "")
            + then
            + "; refused jobs are left out of the waits on both sides, but their room goes to others, so a shorter wait may be no gain");
  }

  public static String rightSized(Comparison.RightSized split) {
    Comparison.Waits others = split.others();
    double before = others.presentMeanWaitSeconds() * others.jobs();
    double after = others.proposedMeanWaitSeconds() * others.jobs();
    String cut = Words.count(split.resized().jobs(), "job") + " could have asked for less";
    if (split.resized().jobs() == 0) {
      return "No job is known to have asked for more than it needed.";
    }
    if (others.jobs() == 0) {
      return cut + ", and there were no others.";
    }
    return "%s. The %s would then have waited %s in all, in place of %s%s."
        .formatted(
            cut,
            Words.count(others.jobs(), "other job"),
            time(after),
            time(before),
            relative(before, after));
  }

  /** "-3.4s (-40.0%)", or "none". */
  public static String change(Comparison.Waits waits) {
    double before = waits.presentMeanWaitSeconds();
    double after = waits.proposedMeanWaitSeconds();
    return shows(after - before) ? signed(after - before) + relative(before, after) : "none";
  }

  public static String signed(double seconds) {
    return (seconds < 0 ? "-" : "+") + time(Math.abs(seconds));
  }

  /** Whether it is as much as a millisecond, once rounded. */
  public static boolean shows(double seconds) {
    return Period.millis(Math.abs(seconds)) > 0;
  }

  private static String relative(double before, double after) {
    return shows(before)
        ? String.format(
            Locale.ROOT, " (%+.1f%%)", Math.round((after - before) / before * 1_000) / 10.0)
        : "";
  }

  private static String time(double seconds) {
    return Durations.format(Period.millis(seconds));
  }
}
