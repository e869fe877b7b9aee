package dev.candor.simulator.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BudgetTest {
  @Test
  void pastItsBudgetWhyAnswersWithoutAForecastAndSaysSo() {
    Bench bench =
        new Bench("{}").node("n", "cpu=1").submit("count: 10000, time_limit: 1m").submit("");

    WhyView why =
        new Adviser(
                bench.scheduler.inspect(0).snapshot(2).orElseThrow(),
                Budget.of(Duration.ZERO),
                JobNaming.LOCAL)
            .why();

    assertThat(why)
        .extracting(WhyView::reason, WhyView::estimatedStart, WhyView::forecastMessage)
        .containsExactly(
            WaitReason.RESOURCES,
            null,
            "the forecast needed more computing than the server could spare");
  }

  @Test
  void aSmallClusterGetsItsForecastWithNoTimeAtAll() {
    Bench bench =
        new Bench("{}").node("n", "cpu=1").submit("count: 100, time_limit: 1m").submit("");

    WhyView why =
        new Adviser(
                bench.scheduler.inspect(0).snapshot(2).orElseThrow(),
                Budget.of(Duration.ZERO),
                JobNaming.LOCAL)
            .why();

    assertThat(why.estimatedStart()).isEqualTo(Instant.EPOCH.plus(Duration.ofMinutes(100)));
  }

  @Test
  void aDryRunBehindALongChainThatIsStuckEndsWithItsBudget() {
    String chain =
        IntStream.range(1, 5_000)
            .mapToObj(link -> "{name: j%s, command: x, after: j%s}".formatted(link, link - 1))
            .collect(Collectors.joining(",", "jobs: [{name: j0, command: x},", "]"));
    Bench bench = new Bench("{}").node("n", "cpu=1").submit(chain);
    Adviser adviser =
        new Adviser(
            bench.scheduler.inspect(0).snapshot(), Budget.of(Duration.ZERO), JobNaming.LOCAL);

    assertThat(
            adviser
                .submit(Bench.specs("after: 5000"), new Submitter("ann", false, null), Map.of())
                .jobs())
        .singleElement()
        .extracting(DryRunView.Start::forecastMessage)
        .isEqualTo("the forecast needed more computing than the server could spare");
    assertThat(
            bench
                .adviser()
                .submit(Bench.specs("after: 5000"), new Submitter("ann", false, null), Map.of())
                .jobs()
                .getFirst()
                .forecastMessage())
        .contains("job 1 (j0)");
  }
}
