package dev.candor.server.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FoldingTest {
  private final LogRateLimiter<Integer> folding = new LogRateLimiter<>();

  @Test
  void aLineComesAgainAfterFiveMinutes() {
    assertThat(
            LongStream.of(0, 1, 299_999, 300_000, 300_001)
                .filter(now -> folding.admits(List.of(1), now)))
        .containsExactly(0L, 300_000L);
    assertThat(folding.admits(List.of(2, 1), 300_002)).isFalse();
  }

  @Test
  void theOldestLinesAreForgottenFirst() {
    IntStream.range(0, 100_000).forEach(key -> folding.admits(List.of(key), 0));

    assertThat(folding.admits(List.of(99_999), 0)).isFalse();
    assertThat(folding.admits(List.of(0), 0)).isTrue();
  }
}
