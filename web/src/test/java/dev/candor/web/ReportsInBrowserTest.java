package dev.candor.web;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.config.Config;
import dev.candor.model.job.JobState;
import dev.candor.simulator.replay.Proposal;
import dev.candor.simulator.replay.Replay;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.replay.ReplayWords;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.web.report.ReportPage;
import dev.candor.web.report.Schedule;
import dev.candor.web.words.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

class ReportsInBrowserTest extends InBrowser {
  private static void show(String html) throws IOException {
    browser.driver.get(
        Files.writeString(Files.createTempFile(folder, "report", ".html"), html)
            .toUri()
            .toString());
  }

  private static void simulate(String scenario) throws IOException {
    show(
        ReportPage.ofSimulation("Trial", List.of(Schedule.play("", ScenarioFile.parse(scenario)))));
  }

  private static String words(String selector) {
    return browser.text(selector).replaceAll("\\s+", " ").strip();
  }

  /** "10.0% 25.0%": where each begins, and how long it is. */
  private static List<String> waitsDrawnIn(int row) {
    return browser
        .driver
        .findElements(By.cssSelector(".schedule tbody tr:nth-child(%d) .waited".formatted(row)))
        .stream()
        .map(bar -> bar.getDomAttribute("x") + " " + bar.getDomAttribute("width"))
        .toList();
  }

  @Test
  void aReplayWarnsOfRefusedJobsFirstAndHasRealDatesNumbersAndNames() throws IOException {
    // A job from before the period, so that the replay's own numbers are not the real ones.
    String earlier = submit("command: 'true'");
    await("its end", () -> state(earlier) == JobState.SUCCEEDED);
    Instant since = admin.job(earlier).value().endedAt().plusMillis(1);
    Instant tomorrow = since.plus(1, ChronoUnit.DAYS).truncatedTo(ChronoUnit.SECONDS);
    String hog = submit("name: hog, queue: lab, resources: {cpu: 2}, command: sleep 600");
    submit("name: behind, command: 'true'");
    String train = submit("name: train, resources: {gpu: 4}, command: 'true'");
    String last = submit("name: evaluate, after: [%s], command: 'true'".formatted(train));
    submit("name: nightly, not_before: %s, command: 'true'".formatted(tomorrow));

    Schedule present = new Schedule("Present");
    Schedule proposed = new Schedule("Proposed");
    ReplayReport report =
        new Replay(admin.history(since, null).value())
            .play(
                new Proposal(Config.parse("queues: {default: {}}"), List.of(), List.of(), false),
                present,
                proposed);
    show(ReportPage.ofReplay(report, List.of("retention has pruned some"), present, proposed));

    assertThat(words("main > :nth-child(2)"))
        .startsWith("Refused 1 job as proposed")
        .contains("may be no gain", "job %s (hog)".formatted(hog), "\"lab\"");
    assertThat(words(".comparison"))
        .contains(
            "Mean wait %s %s %s"
                .formatted(
                    Text.seconds(
                        requireNonNull(report.comparison()).all().presentMeanWaitSeconds()),
                    Text.seconds(report.comparison().all().proposedMeanWaitSeconds()),
                    ReplayWords.change(report.comparison().all())),
            "Waiting at the end 4 3 Utilization");
    assertThat(words(".notice")).startsWith("Retention has pruned some.");
    assertThat(words(".group")).isEqualTo("Present Proposed without the 1 job that it refuses");
    assertThat(words(".unfinished"))
        .contains(
            "job %s (evaluate) dependency job %s (train)".formatted(last, train),
            tomorrow.toString());
    assertThat(words(".schedule")).contains("job %s (train)".formatted(train));
    assertThat(words(".axis"))
        .startsWith(
            DateTimeFormatter.ofPattern("MMM d HH:mm:ss", Locale.ENGLISH)
                .format(admin.job(hog).value().submittedAt().atZone(ZoneOffset.UTC)));
    assertThat(words("main")).doesNotContain("1970-", "wait to start");
  }

  @Test
  void theLongestWaitIsPlainThoughItIsOfLaterTasks() throws IOException {
    simulate(
        """
        nodes: [{name: n, resources: {cpu: 1, gpu: 1}}]
        jobs:
          - {name: prompt, resources: {cpu: 0.5}, runs_for: 1h}
          - {name: sweep, user: ann, count: 4, resources: {cpu: 0.5, gpu: 1}, runs_for: 1h}
          - {name: brief, at: 30m, resources: {cpu: 0.5}, runs_for: 1m}
        """);
    assertThat(words(".headline"))
        .isEqualTo("sweep, of ann in default, waited longest: 3h in all, most for resources");
    assertThat(words(".schedule td:nth-child(-n+2) b")).isEqualTo("sweep 3h brief 30m prompt 0s");
    assertThat(waitsDrawnIn(1)).containsExactly("0.0% 75.0%");
    assertThat(waitsDrawnIn(2)).containsExactly("12.5% 12.5%");
    assertThat(waitsDrawnIn(3)).isEmpty();
    assertThat(
            browser.holds(
                "document.querySelector('.schedule .waited').getBoundingClientRect().top"
                    + " >= document.querySelector('.schedule rect.good').getBoundingClientRect().bottom"))
        .as("no run hides the wait")
        .isTrue();
  }

  @Test
  void aJobThatNeverStartsMayHaveWaitedLongest() throws IOException {
    simulate(
        """
        nodes: [{name: n, resources: {cpu: 1}}]
        jobs: [{name: pair, count: 2, runs_for: 1h}, {name: huge, resources: {gpu: 4}, runs_for: 1h}]
        """);
    assertThat(words(".headline")).startsWith("huge").contains("2h in all");
    assertThat(words(".schedule td:nth-child(-n+2) b")).isEqualTo("huge 2h pair 1h");
    assertThat(waitsDrawnIn(1)).containsExactly("0.0% 100.0%");
  }

  @Test
  void aConfigurationThatRefusesJobsShowsNoGain() throws IOException {
    Scenario scenario =
        ScenarioFile.parse(
            """
            skip_refused: true
            config: {queues: {lab: {}, ops: {}}}
            nodes: [{name: n, resources: {cpu: 1}}]
            jobs: [{name: kept, queue: lab, runs_for: 1h}, {name: late, at: 1m, queue: ops, runs_for: 1h}]
            """);
    show(
        ReportPage.ofSimulation(
            "Trial",
            List.of(
                Schedule.play("Own", scenario),
                Schedule.play("Other", scenario.withConfig(Config.parse("queues: {lab: {}}"))))));
    assertThat(words("main > :nth-child(2)")).startsWith("Refused").contains("Other: 1 job late");
    assertThat(words(".comparison")).contains("Longest wait to start 59m 0s");
    assertThat(words(".comparison td:last-child")).isEmpty();
  }

  @Test
  void everyListThatIsCutSaysSo() throws IOException {
    simulate(
        "skip_refused: true\nnodes: [{name: n, resources: {cpu: 1, a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1}}]\njobs:\n"
            + IntStream.range(0, 120)
                .mapToObj(
                    i ->
                        "- {name: j%d, runs_for: 1m, %s}\n"
                            .formatted(i, i < 8 ? "queue: none" : "resources: {cpu: 2}"))
                .collect(Collectors.joining()));
    assertThat(words(".refusals")).contains("8 jobs").endsWith("And 3 more, which --json lists.");
    assertThat(words(".unfinished")).endsWith("And 82 more.");
    assertThat(words("main")).contains("The 100 of 112 jobs that waited longest", "Not drawn: g.");
  }
}
