package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.config.Config;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.web.report.ReportPage;
import dev.candor.web.report.Schedule;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Scenario SCENARIO =
      ScenarioFile.parse(
          """
          config: {preemption: {after: 1m}, queues: {lab: {guarantee: {cpu: 4}}, guests: {}}}
          nodes: [{name: n, resources: {cpu: 4}}]
          jobs:
            - {name: "<b>guest", queue: guests, resources: {cpu: 4}, runs_for: 1h}
            - {name: owner, queue: lab, at: 9m, resources: {cpu: 2}, runs_for: 10m}
          """);

  static String comparison() {
    Config patient = Config.parse("{preemption: {rules: []}, queues: {lab: {}, guests: {}}}");
    return ReportPage.ofSimulation(
        "<i>Trial",
        List.of(
            Schedule.play("Present", SCENARIO),
            Schedule.play("Proposed", SCENARIO.withConfig(patient))));
  }

  @Test
  void itDrawsEachRunWhereItWasAndComparesTheTwo() {
    String html = comparison();
    // Of 80 minutes, the guest runs for the first 10, the owner for 10 more, and the guest again.
    assertThat(html)
        .contains(
            "class=\"moved\" x=\"0.0%\" width=\"12.5%\"><title>preempted, 10m",
            "class=\"good\" x=\"12.5%\" width=\"12.5%\"><title>succeeded, 10m",
            "class=\"good\" x=\"25.0%\" width=\"75.0%\"><title>succeeded, 1h")
        .containsPattern("class=\"line\" d=\"M0 0H(29|30)[^\"]*V50H60V0H240\"");
    assertThat(html.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " "))
        .contains("Longest wait to start 1m 51m +50m", "Attempts displaced 1 0");
  }

  @Test
  void itNeedsNothingElseAndKeepsNamesAsText() {
    assertThat(comparison())
        .contains("&lt;b&gt;guest", "&lt;i&gt;Trial")
        .doesNotContain("<b>guest", "<script", "<link", "src=", "href=", "@import");
  }

  @Test
  void aLongNameIsCutBetweenCharacters() {
    Scenario scenario =
        ScenarioFile.parse(
            "{nodes: [{name: n, resources: {cpu: 1}}], jobs: [{name: x%s, runs_for: 1m}]}"
                .formatted("🙂".repeat(20)));
    assertThat(ReportPage.ofSimulation("Cut", List.of(Schedule.play("", scenario))))
        .contains("🙂…");
  }

  @Test
  void aLongRunMakesASmallPage() {
    String jobs =
        IntStream.range(0, 2_000)
            .mapToObj(i -> "- {name: j%d, count: 2, runs_for: 1m}\n".formatted(i))
            .collect(Collectors.joining());
    Scenario scenario =
        ScenarioFile.parse("nodes: [{name: n, resources: {cpu: 2}}]\njobs:\n" + jobs);
    assertThat(ReportPage.ofSimulation("Long", List.of(Schedule.play("", scenario))))
        .hasSizeLessThan(150_000)
        .contains("The 100 of 2,000 jobs that waited longest", "<b>j1999<", "<b>j1900<")
        .doesNotContain("<b>j1899<");
  }

  @Test
  void aRunInWhichNothingStartsStillHasAReport() {
    Scenario scenario =
        ScenarioFile.parse(
            "{nodes: [{name: n, resources: {cpu: 1}}], jobs: [{name: big, resources: {cpu: 2}, runs_for: 1m}]}");
    assertThat(ReportPage.ofSimulation("Stuck", List.of(Schedule.play("", scenario))))
        .contains("no_matching_node", "1 unfinished")
        .doesNotContain("NaN");
  }
}
