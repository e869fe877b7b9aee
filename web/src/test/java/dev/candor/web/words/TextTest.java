package dev.candor.web.words;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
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

  @Test
  void aUsersOwnWordsBecomeNoLink() {
    assertThat(Text.pieces("kept for job 41 (job 7)", List.of("41")))
        .containsExactly(
            new Text.Piece("kept for ", null),
            new Text.Piece("job 41", "41"),
            new Text.Piece(" (job 7)", null));
  }
}
