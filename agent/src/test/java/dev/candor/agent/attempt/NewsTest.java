package dev.candor.agent.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NewsTest implements EventLoop {
  private final List<Runnable> timers = new ArrayList<>();
  private final List<Integer> reportSizes = new ArrayList<>();
  private long imminent;
  private final PendingReport news = new PendingReport(this, () -> imminent);

  @BeforeEach
  void listen() {
    news.onNews(() -> news.take(null).ifPresent(report -> reportSizes.add(report.ended().size())));
  }

  private void endOne() {
    imminent--;
    AttemptId id = new AttemptId(1, (int) imminent, 1, 1);
    var result =
        new Entry.Result(id, Outcome.of(Termination.SUCCEEDED, ""), "/", 0, null, List.of());
    news.add(new Released(result, 0));
  }

  @Test
  void halfOfTheShortTasksShareAReportAndTheLastWaitsForNone() {
    imminent = 16;
    while (imminent > 0) {
      endOne();
    }

    assertThat(reportSizes).containsExactly(8, 4, 2, 1, 1);
    assertThat(timers).isEmpty();
  }

  @Test
  void aResultWaitsOnlyAMomentForOthers() {
    imminent = 16;
    endOne();
    endOne();
    assertThat(reportSizes).isEmpty();
    assertThat(timers).hasSize(1);

    timers.getFirst().run();
    assertThat(reportSizes).containsExactly(2);
  }

  @Override
  public Loop.Timer after(long millis, Runnable step) {
    timers.add(step);
    return () -> timers.remove(step);
  }

  @Override
  public long millis() {
    return 0;
  }

  @Override
  public long wallMillis() {
    return 0;
  }

  @Override
  public long millisSinceBoot() {
    return 0;
  }
}
