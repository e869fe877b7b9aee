package dev.candor.cli.replay;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.Fidelity;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.report.Report;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A replay's report, for people. */
record ReplayText(ReplayReport report, Context context) {
  private static final int MOST_ROWS = 15;
  private static final int MOST_REASONS = 3;

  void print() {
    new Table()
        .field("from", Times.full(context, report.since()))
        .field("to", Times.full(context, report.until()))
        .field("jobs", report.jobs())
        .field("fidelity", fidelity(report.fidelity()))
        .print(context.out());
    Comparison comparison = report.comparison();
    if (comparison == null) {
      context.remark("To try a change, give --config, --add-nodes, --remove-node or --right-size.");
      return;
    }
    totals(comparison);
    if (comparison.rightSized() != null) {
      rightSized(comparison.rightSized());
    }
    waits("QUEUE", comparison.byQueue());
    waits("USER", comparison.byUser());
    refused("REFUSED AT PRESENT", comparison.present().refused());
    refused("REFUSED AS PROPOSED", comparison.proposed().refused());
  }

  private static Table.Cell fidelity(Fidelity check) {
    double real = check.realMeanWaitSeconds();
    double replayed = check.replayedMeanWaitSeconds();
    String figures =
        "the mean wait was really %s, and is %s in a replay of what happened%s"
            .formatted(Times.seconds(real), Times.seconds(replayed), relative(real, replayed));
    if (check.faithful()) {
      return Style.PLAIN.of(figures + ": they agree");
    }
    int refused = check.simulated().refused().size();
    return Style.YELLOW.of(
        figures
            + ": they differ by more than 5%, so take this replay's figures as rough"
            + (check.schedulerDownSeconds() > 0
                ? "; for "
                    + Times.seconds(check.schedulerDownSeconds())
                    + " of the real wait no server ran"
                : "")
            + (refused > 0 ? "; the replay refused " + Words.count(refused, "job") : ""));
  }

  private void totals(Comparison comparison) {
    Comparison.Side present = comparison.present();
    Comparison.Side proposed = comparison.proposed();
    Comparison.Waits all = comparison.all();
    Table table =
        Table.aligned("ALL JOBS", "PRESENT", "PROPOSED", "CHANGE")
            .row(
                "mean wait",
                Times.seconds(all.presentMeanWaitSeconds()),
                Times.seconds(all.proposedMeanWaitSeconds()),
                change(all));
    largestFirst(all)
        .forEach(part -> table.row("  " + part.getKey().code(), "", "", signed(part.getValue())));
    table.row("waiting at the end", present.stillWaiting(), proposed.stillWaiting(), "");
    SortedSet<String> resources = new TreeSet<>(present.utilizationByResource().keySet());
    resources.addAll(proposed.utilizationByResource().keySet());
    resources.forEach(
        name ->
            table.row(
                "utilization of " + name,
                utilization(present, name),
                utilization(proposed, name),
                ""));
    table
        .row("attempts displaced", present.displaced(), proposed.displaced(), "")
        .row("work lost", present.lost(), proposed.lost(), "");
    section(table, 1);
  }

  private void rightSized(Comparison.RightSized split) {
    Comparison.Waits others = split.others();
    double before = others.presentMeanWaitSeconds() * others.jobs();
    double after = others.proposedMeanWaitSeconds() * others.jobs();
    String cut = Words.count(split.resized().jobs(), "job") + " could have asked for less";
    String sentence;
    if (split.resized().jobs() == 0) {
      sentence = "No job is known to have asked for more than would have done.";
    } else if (others.jobs() == 0) {
      sentence = cut + ", and there were no others.";
    } else {
      sentence =
          "%s. The %s would then have waited %s in all, in place of %s%s."
              .formatted(
                  cut,
                  Words.count(others.jobs(), "other job"),
                  Times.seconds(after),
                  Times.seconds(before),
                  relative(before, after));
    }
    context.out().line("\n" + Layout.hang(context.out(), "", sentence));
  }

  private static @Nullable String utilization(Comparison.Side side, String resource) {
    Double part = side.utilizationByResource().get(resource);
    return part == null ? null : String.format(Locale.ROOT, "%.1f%%", part * 100);
  }

  private void waits(String heading, List<Comparison.Waits> rows) {
    Table table = Table.aligned(heading, "JOBS", "PRESENT", "PROPOSED", "CHANGE", "WHY");
    for (Comparison.Waits row : rows.stream().limit(MOST_ROWS).toList()) {
      table.row(
          row.name(),
          row.jobs(),
          Times.seconds(row.presentMeanWaitSeconds()),
          Times.seconds(row.proposedMeanWaitSeconds()),
          change(row),
          Table.joined(
              ", ",
              largestFirst(row)
                  .limit(MOST_REASONS)
                  .map(part -> part.getKey().code() + " " + signed(part.getValue()))
                  .toList()));
    }
    section(table, rows.size());
  }

  private void refused(String heading, List<Report.Refused> jobs) {
    Table table = Table.aligned(heading, "WHY");
    jobs.stream().limit(MOST_ROWS).forEach(job -> table.row("job " + job.job(), job.message()));
    section(table, jobs.size());
    if (!jobs.isEmpty()) {
      context
          .out()
          .line("Their waits are left out on both sides, and the room they took goes to others.");
    }
  }

  private void section(Table table, int rows) {
    if (rows > 0) {
      context.out().line("");
      table.print(context.out());
    }
    if (rows > MOST_ROWS) {
      context.out().line("and " + (rows - MOST_ROWS) + " more, which --json lists");
    }
  }

  private static Stream<Map.Entry<WaitReason, Double>> largestFirst(Comparison.Waits waits) {
    return waits.changeSeconds().entrySet().stream()
        .filter(part -> shows(part.getValue()))
        .sorted(Comparator.comparingDouble(part -> -Math.abs(part.getValue())));
  }

  private static Table.Cell change(Comparison.Waits waits) {
    double before = waits.presentMeanWaitSeconds();
    double after = waits.proposedMeanWaitSeconds();
    if (!shows(after - before)) {
      return Style.DIM.of("none");
    }
    return (after > before ? Style.RED : Style.GREEN)
        .of(signed(after - before) + relative(before, after));
  }

  /** Whether it is as much as a millisecond, once rounded. */
  private static boolean shows(double seconds) {
    return Math.round(Math.abs(seconds) * 1_000) > 0;
  }

  private static String signed(double seconds) {
    return (seconds < 0 ? "-" : "+") + Times.seconds(Math.abs(seconds));
  }

  private static String relative(double before, double after) {
    return shows(before)
        ? String.format(Locale.ROOT, " (%+.1f%%)", (after - before) / before * 100)
        : "";
  }
}
