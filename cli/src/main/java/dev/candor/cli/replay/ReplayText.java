package dev.candor.cli.replay;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.text.Words;
import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.Fidelity;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.replay.ReplayWords;
import dev.candor.simulator.report.Report;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A replay's report, for people. */
record ReplayText(ReplayReport report, Context context) {
  private static final int MOST_ROWS = 15;

  void print() {
    Comparison comparison = report.comparison();
    new Table()
        .field("from", Times.full(context, report.since()))
        .field("to", Times.full(context, report.until()))
        .field("jobs", report.jobs())
        .field(
            "refused",
            Optional.ofNullable(comparison)
                .flatMap(ReplayWords::refusals)
                .map(Style.YELLOW::of)
                .orElse(null))
        .field("fidelity", fidelity(report.fidelity()))
        .print(context.out());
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
    return (check.faithful() ? Style.PLAIN : Style.YELLOW).of(ReplayWords.fidelity(check));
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
    all.causes()
        .forEach(
            part ->
                table.row(
                    "  " + part.getKey().code(), "", "", ReplayWords.signed(part.getValue())));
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
    context.out().line("\n" + Layout.hang(context.out(), "", ReplayWords.rightSized(split)));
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
          Words.list(
              row.causes().stream()
                  .map(part -> part.getKey().code() + " " + ReplayWords.signed(part.getValue()))
                  .toList(),
              ReplayWords.MOST_CAUSES));
    }
    section(table, rows.size());
  }

  private void refused(String heading, List<Report.Refused> jobs) {
    Table table = Table.aligned(heading, "WHY");
    jobs.stream().limit(MOST_ROWS).forEach(job -> table.row(job.label(), job.message()));
    section(table, jobs.size());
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

  private Table.Cell change(Comparison.Waits waits) {
    // The room of refused jobs may be all that shortens a wait, so that is not painted as a gain.
    Style shorter =
        requireNonNull(report.comparison()).proposed().refused().isEmpty()
            ? Style.GREEN
            : Style.PLAIN;
    double change = waits.proposedMeanWaitSeconds() - waits.presentMeanWaitSeconds();
    Style style = !ReplayWords.shows(change) ? Style.DIM : change > 0 ? Style.RED : shorter;
    return style.of(ReplayWords.change(waits));
  }
}
