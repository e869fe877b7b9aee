package dev.candor.web.words;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @ParameterizedTest
  @CsvSource({
    "cpu, 88908800, '88,908.8'",
    "cpu, 2000000, '2,000'",
    "gpu, 250, 0.25",
    "memory, 1536, 1.5 KiB"
  })
  void anAmountHasItsThousandsMarkedWithOrWithoutAFraction(
      String resource, long amount, String text) {
    assertThat(Text.amount(resource, amount)).isEqualTo(text);
  }
}
