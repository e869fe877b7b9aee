package dev.candor.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.time.ClockSteps;
import dev.candor.server.intake.Cost;
import dev.candor.server.intake.Intake;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppetiteTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"command: cd x && ls *.txt &>log | false", "env: {A: &v long, B: *v} | true"})
  void onlyRealAliasesMakeASmallBodyHeavy(String body, boolean heavy) {
    long bytes =
        HeapEstimate.of(
            Cost.BRIEF, new Query(null, List.of(), ClockSteps.NONE), body.getBytes(UTF_8));

    assertThat(bytes == Intake.HEAVY_BYTES).isEqualTo(heavy);
  }
}
