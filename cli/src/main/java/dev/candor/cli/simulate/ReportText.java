package dev.candor.cli.simulate;

import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Table;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import dev.candor.simulator.forecast.ForecastTrial;
import dev.candor.simulator.report.Report;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A simulation's report, for people. */
record ReportText(Report report, ForecastTrial.@Nullable Score forecasts, Output output) {
  private static final int MOST_UNFINISHED = 10;

  void print() {
    summary();
    waits("QUEUE", report.byQueue());
    waits("JOB SIZE", report.bySize());
    reasons();
    unfinished();
  }

  private void summary() {
    Report.JobWait longest = report.waitedLongest();
    List<String> utilization =
        report.utilizationByResource().entrySet().stream()
            .map(use -> use.getKey() + " " + percent(use.getValue()))
            .toList();
    new Table()
        .field(
            "jobs",
            report.jobs()
                + " in "
                + Times.seconds(report.durationSeconds())
                + ": "
                + JobWords.counts(report.states()))
        .field(
            "skipped",
            report.skipped() == 0
                ? null
                : Words.count(report.skipped(), "row") + " with no run time or size")
        .field(
            "refused",
            report.refused().isEmpty()
                ? null
                : Words.list(
                    report.refused().stream()
                        .map(job -> job.job() + " (" + job.message() + ")")
                        .toList(),
                    3))
        .field(
            "attempts",
            report.attempts()
                + (report.terminations().isEmpty()
                    ? ""
                    : ": " + JobWords.counts(report.terminations())))
        .field(
            "wait to start",
            "mean "
                + Times.seconds(report.meanWaitSeconds())
                + ", longest "
                + Times.seconds(report.maxWaitSeconds()))
        .field(
            "waited longest",
            longest == null
                ? null
                : "%s, of %s in %s: %s in all, most for %s"
                    .formatted(
                        longest.label(),
                        longest.user(),
                        longest.queue(),
                        Times.seconds(longest.seconds()),
                        longest.reason().code()))
        .field("bounded slowdown", "mean " + slowdown(report.meanBoundedSlowdown()))
        .field("utilization", Table.joined(", ", utilization))
        .field("work lost", report.lost())
        .field(
            "forecasts",
            forecasts == null
                ? null
                : "of %s that waited: off by a median of %s, and by %s from time limits alone"
                    .formatted(
                        Words.count(forecasts.jobs(), "job"),
                        Times.seconds(forecasts.medianErrorSeconds()),
                        Times.seconds(forecasts.medianErrorByLimitsSeconds())))
        .print(output);
  }

  private void waits(String heading, List<Report.Waits> rows) {
    Table table = Table.aligned(heading, "STARTED", "MEAN WAIT", "LONGEST WAIT", "SLOWDOWN");
    rows.forEach(
        row ->
            table.row(
                row.name(),
                row.jobs(),
                Times.seconds(row.meanWaitSeconds()),
                Times.seconds(row.maxWaitSeconds()),
                slowdown(row.meanBoundedSlowdown())));
    section(table, rows.size());
  }

  private void reasons() {
    double total = JobWords.total(report.waitedSeconds());
    List<Map.Entry<WaitReason, Double>> parts = JobWords.longestFirst(report.waitedSeconds());
    Table table = Table.aligned("REASON", "WAITED IN ALL", "PART");
    for (Map.Entry<WaitReason, Double> part : parts) {
      table.row(
          part.getKey().code(), Times.seconds(part.getValue()), percent(part.getValue() / total));
    }
    section(table, parts.size());
  }

  private void unfinished() {
    List<Report.Unfinished> jobs = report.unfinished();
    Table table = Table.aligned("UNFINISHED", "STATE", "REASON", "WHY");
    for (Report.Unfinished job : jobs.subList(0, Math.min(jobs.size(), MOST_UNFINISHED))) {
      WaitReason reason = job.reason();
      table.row(
          job.job(), job.state().code(), reason == null ? null : reason.code(), job.message());
    }
    section(table, jobs.size());
    if (jobs.size() > MOST_UNFINISHED) {
      output.line("and " + (jobs.size() - MOST_UNFINISHED) + " more, which --json lists");
    }
  }

  private void section(Table table, int rows) {
    if (rows > 0) {
      output.line("");
      table.print(output);
    }
  }

  /** It is 0 where no job has ended, and else at least 1. */
  private static String slowdown(double mean) {
    return mean == 0 ? "-" : String.format(Locale.ROOT, "%.2f", mean);
  }

  private static String percent(double part) {
    return String.format(Locale.ROOT, "%.1f%%", part * 100);
  }
}
