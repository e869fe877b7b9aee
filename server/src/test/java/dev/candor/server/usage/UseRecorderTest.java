package dev.candor.server.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.UseView;
import dev.candor.model.resource.Resources;
import java.util.List;
import org.junit.jupiter.api.Test;

class UseRecorderTest {
  private static final long HOUR = 3_600_000;
  private static final Attempt ATTEMPT =
      new Attempt(new AttemptId(1, 0, 1, 1), "n1", Resources.parse("cpu=4"), List.of(), 0);

  private final UseRecorder recorder = new UseRecorder(0, true);
  private Usage last = Usage.UNMEASURED;

  private void report(long age, double cpuSeconds, long memory, long peak) {
    Usage usage = new Usage(cpuSeconds, peak, memory, null);
    recorder.add(age, last, usage);
    last = usage;
  }

  @Test
  void aLongRunKeepsFewSamplesWithItsShapeItsTotalAndABriefPeak() {
    int saves = 0;
    for (long age = 5_000; age <= 48 * HOUR; age += 5_000) {
      report(age, 4 * Math.min(age, 24 * HOUR) / 1_000.0, 100, age > 30 * HOUR ? 900 : 100);
      saves += recorder.takeTurnToSave(age) ? 1 : 0;
    }

    List<UseView.Interval> intervals = UseView.of(ATTEMPT, true, recorder.samples()).intervals();
    assertThat(intervals)
        .hasSizeBetween(UseRecorder.MOST_SAMPLES / 3, UseRecorder.MOST_SAMPLES)
        .allMatch(part -> part.toSeconds() - part.fromSeconds() < 4 * 3_600);
    assertThat(intervals.getFirst().cpu()).isEqualTo(4);
    assertThat(intervals.getLast())
        .extracting(UseView.Interval::toSeconds, UseView.Interval::cpu)
        .containsExactly(48 * 3_600.0, 0.0);
    assertThat(
            intervals.stream()
                .mapToDouble(part -> part.cpu() * (part.toSeconds() - part.fromSeconds()))
                .sum())
        .isCloseTo(4 * 24 * 3_600, within(10.0));
    assertThat(intervals)
        .filteredOn(part -> part.memory() == 900)
        .singleElement()
        .matches(part -> part.fromSeconds() <= 30 * 3_600 && part.toSeconds() > 30 * 3_600);
    assertThat(saves).isBetween(20, 50);
  }

  @Test
  void aTaskOfWhichNothingIsReportedIsIdleAndALaterBurstIsNotSpreadOverThat() {
    report(5_000, 5, 100, 100);
    assertThat(UseView.of(ATTEMPT, true, recorder.samplesUpTo(9_000, last)).intervals()).hasSize(1);
    assertThat(UseView.of(ATTEMPT, true, recorder.samplesUpTo(HOUR, last)).intervals().getLast())
        .isEqualTo(new UseView.Interval(5, 3_600, 0.0, 100L, null));

    recorder.unchangedUntil(HOUR, last);
    report(HOUR + 5_000, 25, 900, 900);
    assertThat(UseView.of(ATTEMPT, true, recorder.samples()).intervals())
        .extracting(UseView.Interval::cpu, UseView.Interval::memory)
        .containsExactly(tuple(1.0, 100L), tuple(0.0, 100L), tuple(4.0, 900L));
  }

  @Test
  void theMemoryOfTheTimeBeforeARestartIsUnknown() {
    UseRecorder later = new UseRecorder(HOUR, false);
    later.add(HOUR, Usage.UNMEASURED, new Usage(1.0, 900L, 100L, null));
    report(500, 1, 100, 900);

    assertThat(later.samples().getFirst().memoryBytes()).isNull();
    assertThat(recorder.samples().getFirst().memoryBytes()).isEqualTo(900);
  }
}
