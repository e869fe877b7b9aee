package dev.candor.web.report;

import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.ReplayWords;
import dev.candor.simulator.report.Report;
import dev.candor.web.words.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A row of the totals, which are those that the terminal gives.
 *
 * @param values one for each run
 * @param change from the first to the second; empty if there is none to tell
 * @param part whether it is a part of the row above
 */
public record Figure(String name, List<String> values, String change, boolean part) {
  static List<Figure> of(Comparison comparison) {
    List<Comparison.Side> sides = List.of(comparison.present(), comparison.proposed());
    Comparison.Waits all = comparison.all();
    List<Figure> figures = new ArrayList<>();
    figures.add(
        new Figure(
            "Mean wait",
            List.of(
                Text.seconds(all.presentMeanWaitSeconds()),
                Text.seconds(all.proposedMeanWaitSeconds())),
            ReplayWords.change(all),
            false));
    all.causes()
        .forEach(
            cause ->
                figures.add(
                    new Figure(
                        cause.getKey().code(),
                        List.of("", ""),
                        ReplayWords.signed(cause.getValue()),
                        true)));
    figures.add(plain("Waiting at the end", sides, side -> Text.number(side.stillWaiting())));
    figures.addAll(
        utilizations(sides.stream().map(Comparison.Side::utilizationByResource).toList()));
    figures.add(plain("Attempts displaced", sides, side -> Text.number(side.displaced())));
    figures.add(plain("Work lost", sides, side -> side.lost().toString()));
    return figures;
  }

  static List<Figure> of(List<Report> runs) {
    List<Figure> figures = new ArrayList<>();
    figures.add(compared("Mean wait to start", runs, Report::meanWaitSeconds, Text::seconds));
    figures.add(compared("Longest wait to start", runs, Report::maxWaitSeconds, Text::seconds));
    figures.add(
        plain(
            "Mean bounded slowdown",
            runs,
            run -> run.meanBoundedSlowdown() == 0 ? "–" : Text.decimal(run.meanBoundedSlowdown())));
    figures.addAll(utilizations(runs.stream().map(Report::utilizationByResource).toList()));
    figures.add(compared("Length of the run", runs, Report::durationSeconds, Text::seconds));
    figures.add(
        compared("Jobs left unfinished", runs, run -> run.unfinished().size(), Figure::count));
    figures.add(compared("Attempts displaced", runs, Report::displaced, Figure::count));
    figures.add(plain("Work lost", runs, run -> run.lost().toString()));
    return figures;
  }

  static String utilization(Map<String, Double> byResource, String name) {
    Double part = byResource.get(name);
    return part == null ? "–" : String.format(Locale.ROOT, "%.1f%%", part * 100);
  }

  private static List<Figure> utilizations(List<Map<String, Double>> runs) {
    return runs.stream()
        .flatMap(run -> run.keySet().stream())
        .distinct()
        .sorted()
        .map(name -> plain("Utilization of " + name, runs, run -> utilization(run, name)))
        .toList();
  }

  private static <T> Figure plain(String name, List<T> runs, Function<T, String> value) {
    return new Figure(name, runs.stream().map(value).toList(), "", false);
  }

  /** Runs that refuse different jobs have no change, since a job less would pass for a gain. */
  private static Figure compared(
      String name, List<Report> runs, ToDoubleFunction<Report> value, DoubleFunction<String> text) {
    List<String> values = runs.stream().map(run -> text.apply(value.applyAsDouble(run))).toList();
    if (!haveSameJobs(runs) || values.getFirst().equals(values.getLast())) {
      return new Figure(name, values, "", false);
    }
    double change = value.applyAsDouble(runs.getLast()) - value.applyAsDouble(runs.getFirst());
    return new Figure(name, values, (change < 0 ? "-" : "+") + text.apply(Math.abs(change)), false);
  }

  static boolean haveSameJobs(List<Report> runs) {
    return runs.stream()
            .map(run -> run.refused().stream().map(Report.Refused::job).toList())
            .distinct()
            .count()
        == 1;
  }

  private static String count(double number) {
    return Text.number((long) number);
  }
}
