package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "memory, 512m, 536870912",
    "memory, 16G, 17179869184",
    "memory, 16GB, 17179869184",
    "memory, 16gi, 17179869184",
    "memory, 1.5 GiB, 1610612736",
    "memory, 1048576, 1048576",
    "memory, 0, 0",
    "cpu, 2, 2000",
    "cpu, .5, 500",
    "cpu, 500m, 500",
    "gpu, 0.25, 250",
    "seat, 3, 3",
    "disk, 2Gi, 2147483648"
  })
  void amounts(String resource, String text, long amount) {
    assertThat(Quantities.parse(resource, text)).isEqualTo(amount);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      memory | 512     | without a unit means bytes; write 512Mi or 512Gi
      memory | 1,5G    | is not an amount of memory
      memory | 99999P  | is too large
      cpu    | -1      | is not an amount of cpu
      cpu    | 2G      | is not an amount of cpu
      cpu    | 0.0001  | is finer than a thousandth
      seat   | 1.5     | is not a whole number
      seat   | 500m    | is not an amount of seat
      """)
  void wrongAmounts(String resource, String text, String cause) {
    assertThatThrownBy(() -> Quantities.parse(resource, text)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "90s, 90000",
    "1h30m, 5400000",
    "1H 30 min, 5400000",
    "1.5 hours, 5400000",
    "2d, 172800000",
    "01:30:00, 5400000",
    "1-00:00:01, 86401000",
    "250ms, 250"
  })
  void durations(String text, long millis) {
    assertThat(Durations.parse(text)).hasMillis(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"90", "", "1h30", "01:30", "-5s", "1 month", "1,5h"})
  void aDurationNeedsAUnit(String text) {
    assertThatThrownBy(() -> Durations.parse(text))
        .hasMessageContaining("is not a duration with a unit");
  }

  @Test
  void amountsAndTimesReadWell() {
    assertThat(Resources.parse("Memory=1536Mi, cpu=500m")).hasToString("cpu 0.5, memory 1.5 GiB");
    assertThat(
            LongStream.of(0, 450, 2_500, 59_999, 200_000, 3_600_000, 187_200_000)
                .mapToObj(Durations::format))
        .containsExactly("0s", "450ms", "2.5s", "59s", "3m20s", "1h", "2d4h");
  }

  @Test
  void jsonHasCoresAndBytesAndLosesNothing() {
    Resources resources = Resources.parse("cpu=1500m,memory=1Gi,gpu=0");
    ResourceSeconds lost = ResourceSeconds.of(resources, 600_001);

    assertThat(Json.MAPPER.writeValueAsString(resources))
        .isEqualTo("{\"cpu\":1.5,\"gpu\":0,\"memory\":1073741824}");
    assertThat(Json.MAPPER.writeValueAsString(lost))
        .isEqualTo("{\"cpu\":900.0015,\"gpu\":0,\"memory\":644246168141.824}");
    assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(resources), Resources.class))
        .isEqualTo(resources);
    assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(lost), ResourceSeconds.class))
        .isEqualTo(lost);
  }

  @Test
  void exactFormsReadBackAsTheyWere() {
    assertThat(LongStream.of(0, 50_000, 2_400_000, 90_010_000).mapToObj(Durations::exact))
        .containsExactly("0s", "50s", "40m", "1d1h10s");
    assertThat(
            LongStream.of(1_536L << 20, 12L << 30, 1_048_577)
                .mapToObj(bytes -> Quantities.exact("memory", bytes)))
        .containsExactly("1536Mi", "12Gi", "1048577B");
  }
}
