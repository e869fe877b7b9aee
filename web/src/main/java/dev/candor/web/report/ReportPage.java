package dev.candor.web.report;

import dev.candor.server.access.Secrets;
import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.replay.ReplayWords;
import dev.candor.simulator.report.Report;
import dev.candor.web.render.Assets;
import dev.candor.web.render.Templates;
import dev.candor.web.words.Text;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A page that needs no other file, and has no script.
 *
 * @param plays one, or two to be compared
 * @param replay null for a simulation
 * @param warnings those that the command gave
 */
public record ReportPage(
    String title, List<Play> plays, @Nullable ReplayReport replay, List<String> warnings) {
  public static final int ROWS = 30;

  /** The runs have ended. */
  public static String ofSimulation(String title, List<Schedule> runs) {
    return new ReportPage(title, Schedule.draw(runs), null, List.of()).html();
  }

  /** The schedules have watched the replay that gave this report. */
  public static String ofReplay(
      ReplayReport report, List<String> warnings, Schedule present, Schedule proposed) {
    List<Schedule> runs =
        report.comparison() == null ? List.of(present) : List.of(present, proposed);
    return new ReportPage("Replay", Schedule.draw(runs), report, warnings).html();
  }

  private String html() {
    String style = Assets.STYLE.text() + Assets.REPORT_STYLE.text();
    String digest =
        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Secrets.hash(style)));
    return Templates.fill(
        "report/page",
        Map.of(
            "page", this,
            "style", "<style>" + style + "</style>",
            "policy", "default-src 'none'; style-src 'sha256-" + digest + "'"));
  }

  public @Nullable Comparison comparison() {
    return replay == null ? null : replay.comparison();
  }

  /** Null if no job was refused. */
  public @Nullable String refusals() {
    Comparison comparison = comparison();
    if (comparison != null) {
      return ReplayWords.refusals(comparison).orElse(null);
    }
    if (!Figure.haveSameJobs(reports())) {
      return "the two runs do not have the same jobs, so no change is given, and a shorter wait may be no gain";
    }
    int refused = reports().getFirst().refused().size();
    return refused == 0 ? null : Text.count(refused, "job") + ", which the run leaves out";
  }

  /** A replay with no proposal has none, as on the terminal. */
  public List<Figure> figures() {
    Comparison comparison = comparison();
    return comparison != null
        ? Figure.of(comparison)
        : replay == null ? Figure.of(reports()) : List.of();
  }

  private List<Report> reports() {
    return plays.stream().map(Play::report).toList();
  }
}
