package dev.candor.web.report;

import dev.candor.model.job.WaitReason;
import dev.candor.server.access.Secrets;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.web.render.Assets;
import dev.candor.web.render.Templates;
import dev.candor.web.words.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A page that needs no other file, and has no script.
 *
 * @param plays one, or two to be compared
 * @param replay null for a simulation
 */
public record ReportPage(String title, List<Play> plays, @Nullable ReplayReport replay) {
  public static final int ROWS = 30;

  /** A run that has ended, under the name that it has in a comparison. */
  public record Run(String title, Schedule schedule, Report report) {
    public static Run play(String title, Scenario scenario) {
      Schedule schedule = new Schedule(scenario);
      return new Run(title, schedule, Simulation.run(scenario, schedule));
    }
  }

  /**
   * A row of the table of totals.
   *
   * @param values one for each play
   * @param change from the first to the second; empty if there is none to tell
   */
  public record Figure(String name, List<String> values, String change) {}

  public static String html(String title, List<Run> runs, @Nullable ReplayReport replay) {
    double seconds =
        runs.stream().mapToDouble(run -> run.report().durationSeconds()).max().orElseThrow();
    List<Play> plays =
        runs.stream()
            .map(
                run ->
                    run.schedule()
                        .draw(run.title(), run.report(), Math.max(1, Math.round(seconds * 1_000))))
            .toList();
    String style = Assets.STYLE.text();
    String digest =
        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Secrets.hash(style)));
    return Templates.fill(
        "report/page",
        Map.of(
            "page", new ReportPage(title, plays, replay),
            "style", "<style>" + style + "</style>",
            "policy", "default-src 'none'; style-src 'sha256-" + digest + "'"));
  }

  public List<Figure> figures() {
    List<Figure> figures = new ArrayList<>();
    figures.add(
        figure("Mean wait to start", play -> play.report().meanWaitSeconds(), Text::seconds));
    figures.add(
        figure("Longest wait to start", play -> play.report().maxWaitSeconds(), Text::seconds));
    figures.add(
        figure(
            "Mean bounded slowdown",
            play -> play.report().meanBoundedSlowdown(),
            mean -> mean == 0 ? "–" : Text.decimal(mean)));
    plays.stream()
        .flatMap(play -> play.report().utilizationByResource().keySet().stream())
        .distinct()
        .forEach(
            name ->
                figures.add(
                    figure(
                        "Utilization of " + name,
                        play -> play.report().utilizationByResource().getOrDefault(name, 0.0),
                        part -> String.format(Locale.ROOT, "%.1f%%", part * 100))));
    figures.add(
        figure("Length of the run", play -> play.report().durationSeconds(), Text::seconds));
    figures.add(
        figure(
            "Jobs left unfinished",
            play -> play.report().unfinished().size(),
            count -> Text.number((long) count)));
    figures.add(figure("Attempts displaced", Play::displaced, count -> Text.number((long) count)));
    figures.add(
        new Figure(
            "Work lost", plays.stream().map(play -> play.report().lost().toString()).toList(), ""));
    return figures;
  }

  private Figure figure(String name, ToDoubleFunction<Play> value, DoubleFunction<String> text) {
    List<String> values =
        plays.stream().map(play -> text.apply(value.applyAsDouble(play))).toList();
    double change = value.applyAsDouble(plays.getLast()) - value.applyAsDouble(plays.getFirst());
    return new Figure(
        name,
        values,
        values.getFirst().equals(values.getLast())
            ? ""
            : sign(change) + text.apply(Math.abs(change)));
  }

  private static String sign(double change) {
    return change < 0 ? "−" : "+";
  }

  /** "+3m20s". */
  public static String signed(double seconds) {
    return Math.abs(seconds) < 0.0005 ? "none" : sign(seconds) + Text.seconds(Math.abs(seconds));
  }

  /** The reasons whose time changed most. */
  public static List<Map.Entry<WaitReason, Double>> causes(Comparison.Waits waits) {
    return waits.changeSeconds().entrySet().stream()
        .filter(part -> Math.abs(part.getValue()) >= 0.0005)
        .sorted(Comparator.comparingDouble(part -> -Math.abs(part.getValue())))
        .limit(3)
        .toList();
  }
}
