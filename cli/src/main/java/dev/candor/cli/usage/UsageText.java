package dev.candor.cli.usage;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.UsageView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;

/** Usage for people: resource-hours, waiting, the cure for it, and how good the forecasts were. */
record UsageText(Output out, UsageView usage) {
  private static final double HOUR = 3_600;
  private static final double GIBIBYTE = 1L << 30;

  /** Below this part of what was asked, the report says how much was measured. */
  private static final double NEARLY_ALL = 0.95;

  void print() {
    // The sum of one queue would only say the same again.
    List<Line> lines =
        Line.of(usage).stream()
            .filter(line -> usage.queues().size() != 1 || !line.kind().equals("all"))
            .toList();
    resources(lines.stream().filter(line -> !line.resources().isEmpty()).toList());
    waiting(
        lines.stream().filter(line -> JobWords.total(line.total().waitedSeconds()) > 0).toList());
    cures(lines.stream().filter(line -> line.total().cure() != null).toList());
    out.line("\n" + Layout.hang(out, "", forecasts()));
  }

  private void resources(List<Line> lines) {
    Table table = Table.aligned("WHO", "ATTEMPTS", "HOURS OF", "ASKED", "USED", "LOST");
    for (Line line : lines) {
      UsageView.Total total = line.total();
      for (String resource : line.resources()) {
        boolean first = resource.equals(line.resources().first());
        table.row(
            first ? line.who() : "",
            first ? total.attempts() : "",
            resource.equals(Resources.MEMORY) ? "memory (GiB)" : resource,
            figure(hours(total.asked(), resource)),
            used(total, resource),
            figure(hours(total.lost(), resource)));
      }
    }
    printUnlessEmpty(table, lines);
  }

  private static Table.Cell used(UsageView.Total total, String resource) {
    double measured = hours(total.measured(), resource);
    if (measured == 0) {
      return Style.DIM.of("not measured");
    }
    double used = hours(total.used(), resource);
    boolean partly = measured < NEARLY_ALL * hours(total.asked(), resource);
    return Style.PLAIN.of(
        "%s (%s%%%s)"
            .formatted(
                figure(used),
                Math.round(100 * used / measured),
                partly ? " of the " + figure(measured) + " measured" : ""));
  }

  private void waiting(List<Line> lines) {
    Table table = Table.aligned("WHO", "WAITED", "FOR");
    for (Line line : lines) {
      Map<WaitReason, Double> seconds = line.total().waitedSeconds();
      table.row(line.who(), Times.seconds(JobWords.total(seconds)), JobWords.waited(seconds));
    }
    printUnlessEmpty(table, lines);
  }

  private void cures(List<Line> lines) {
    Table table = Table.aligned("WHO", "CURE", "WHY");
    for (Line line : lines) {
      UsageView.Total total = line.total();
      table.row(line.who(), Style.BOLD.of(requireNonNull(total.cure()).code()), total.advice());
    }
    printUnlessEmpty(table, lines);
  }

  private String forecasts() {
    UsageView.Forecasts record = usage.forecasts();
    Double error = record.medianErrorSeconds();
    Double late = record.medianSignedErrorSeconds();
    Double byLimits = record.medianErrorByLimitsSeconds();
    if (error == null || late == null) {
      return "No job that had a forecast started in this period.";
    }
    return "Forecasts: over %s, the expected start was off by a median of %s%s.%s"
        .formatted(
            Words.count(record.count(), "job"),
            Times.seconds(error),
            late == 0 ? "" : ", and jobs tended to start " + (late > 0 ? "later" : "sooner"),
            byLimits == null
                ? ""
                : " From time limits alone it was off by %s, over %s."
                    .formatted(
                        Times.seconds(byLimits), Words.count(record.countByLimits(), "job")));
  }

  private void printUnlessEmpty(Table table, List<Line> lines) {
    if (!lines.isEmpty()) {
      out.line("");
      table.print(out);
    }
  }

  private static double hours(ResourceSeconds work, String resource) {
    double hours = work.amounts().getOrDefault(resource, BigDecimal.ZERO).doubleValue() / HOUR;
    return resource.equals(Resources.MEMORY) ? hours / GIBIBYTE : hours;
  }

  /** Three digits, or all before the point, so that a little never reads as 0. */
  private static String figure(double value) {
    return value >= 100
        ? Long.toString(Math.round(value))
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
