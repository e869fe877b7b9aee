package dev.candor.server.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.time.ClockSteps;
import dev.candor.server.Logs;
import dev.candor.store.Store;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterClockTest {
  private static final long HOUR = 3_600_000;
  private static final long YEAR = 365 * 24 * HOUR;
  private static final long START = 50 * YEAR;

  @RegisterExtension final Logs logs = new Logs();

  private long real = START;
  private long error;
  private String boot = "first";
  private Store store;
  private ClusterClock clock;

  @BeforeEach
  void found(@TempDir Path folder) {
    store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry());
    restart();
  }

  @AfterEach
  void close() {
    store.close();
  }

  private void restart() {
    clock =
        new ClusterClock(
            new Clocks(
                () -> real + error,
                () -> real,
                () -> Optional.of(new Clocks.Uptime(boot, real - START))));
    clock.resume(store.load(real + error));
    commit();
  }

  private void commit() {
    long now = clock.millis();
    store.commit(List.of(), clock.takeUnsaved().stream().toList(), now);
  }

  @ParameterizedTest
  @ValueSource(longs = {-2 * YEAR, -HOUR, 5_000, 2 * YEAR})
  void aStepRenamesLaterMomentsAndNoneOnceItIsUndone(long step) {
    real += 10;
    error = step;
    assertThat(clock.millis()).isEqualTo(real);
    assertThat(clock.steps().name(real)).isEqualTo(real + step);
    assertThat(clock.steps().name(START)).isEqualTo(START);
    assertThat(clock.steps().name(START, real)).isEqualTo(START + step);
    assertThat(clock.steps().moment(real + step + 7)).isEqualTo(real + 7);
    assertThat(clock.surelyAgo(Duration.ofHours(3))).isLessThanOrEqualTo(real - 3 * HOUR);

    real += HOUR;
    error = 0;
    assertThat(clock.steps()).isEqualTo(ClockSteps.NONE);
    assertThat(logs.takeWarnings()).hasSize(2).allMatch(line -> line.contains("has stepped"));
  }

  @ParameterizedTest
  @ValueSource(longs = {-2 * YEAR, 2 * YEAR})
  void theKernelMeasuresAnOutageDuringWhichTheClockWasSet(long step) {
    real += HOUR;
    error = step;
    restart();
    assertThat(clock.millis()).isEqualTo(real);
    assertThat(clock.offset()).isEqualTo(step);
    assertThat(logs.takeWarnings())
        .singleElement()
        .asString()
        .contains("stepped 730d " + (step < 0 ? "back" : "ahead"));
  }

  @Test
  void aStepThatLastsIsKnownAfterABoot() {
    error = -YEAR;
    commit();
    real += HOUR;
    boot = "second";
    restart();
    assertThat(clock.millis()).isEqualTo(real);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("stepped 365d back");
  }

  @Test
  void aBootWithTheClockAheadPrunesNothingEarlyAndIsMadeGoodByTheCorrection() {
    error = YEAR;
    boot = "second";
    restart();
    restart();
    assertThat(clock.surelyAgo(Duration.ofHours(1))).isEqualTo(START - HOUR);
    assertThat(logs.takeWarnings())
        .singleElement()
        .asString()
        .contains("no server has run for 365d");

    error = 0;
    commit();
    real += 48 * HOUR;
    assertThat(clock.steps().name(START, clock.millis())).isEqualTo(START);
    assertThat(clock.steps().name(clock.millis())).isEqualTo(real);
    assertThat(clock.surelyAgo(Duration.ofHours(50))).isEqualTo(START - 2 * HOUR);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("stepped 365d back");
  }

  @Test
  void timeThatNeverPassedIsNoPartOfADuration() {
    ClockSteps steps = ClockSteps.NONE.then(new ClockSteps.Step(START + YEAR, -YEAR, YEAR));
    long later = START + YEAR + 5;

    assertThat(steps.name(START - 10)).isEqualTo(START - 10);
    assertThat(steps.name(START + YEAR - 1)).isEqualTo(START);
    assertThat(steps.name(later) - steps.name(START - 10, later)).isEqualTo(15);
  }
}
