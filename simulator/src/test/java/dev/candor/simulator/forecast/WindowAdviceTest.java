package dev.candor.simulator.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Durations;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class WindowAdviceTest {
  private static final String WINDOW = "nodes: [n], from: 2h, for: 1h";

  private final Bench bench = new Bench("{}").node("n", "cpu=1");

  private static Instant at(String time) {
    return Instant.EPOCH.plus(Durations.parse(time));
  }

  @Test
  void aJobIsToldWhenItStartsAndWhichLimitWouldStartItNow() {
    WhyView why = bench.window(WINDOW).submit("").why(1);

    assertThat(why.reason()).isEqualTo(WaitReason.WINDOW);
    assertThat(why.outlook()).isEqualTo(WhyView.Outlook.WAITING_HELPS);
    assertThat(why.estimatedStart()).isEqualTo(at("3h"));
    assertThat(why.remedies())
        .extracting(WhyView.Remedy::message)
        .containsExactly("with a time limit of 1h59m it starts now");
  }

  @Test
  void theLimitAllowsForTheWaitForRoom() {
    WhyView why = bench.window(WINDOW).submit("time_limit: 1h").submit("time_limit: 90m").why(2);

    assertThat(why.reason()).isEqualTo(WaitReason.RESOURCES);
    assertThat(why.estimatedStart()).isEqualTo(at("3h"));
    assertThat(why.remedies())
        .extracting(WhyView.Remedy::message)
        .containsExactly("with a time limit of 59m it starts in 1h");
  }

  @Test
  void aDryRunTellsWhatWouldStopAndWhoseStartWouldMove() {
    DryRunView view =
        bench
            .submit("time_limit: 150m")
            .submit("time_limit: 1h")
            .adviser()
            .addWindow(Bench.request(WINDOW));

    assertThat(view.stopped())
        .extracting(
            DryRunView.Stopped::job, DryRunView.Stopped::at, DryRunView.Stopped::termination)
        .containsExactly(tuple("1", at("2h"), Termination.DRAINED));
    assertThat(view.jobs())
        .extracting(
            DryRunView.Start::job, DryRunView.Start::estimatedStart, DryRunView.Start::otherwise)
        .containsExactly(tuple("2", at("330m"), at("150m")));
    assertThat(bench.scheduler.inspect(0).windows()).isEmpty();
  }
}
