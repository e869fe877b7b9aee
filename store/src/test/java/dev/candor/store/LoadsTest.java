package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.LoadView;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadsTest extends OnBothDatabases {
  private void sample(long at, int nodes) {
    store.commit(
        List.of(),
        List.of(new Write.Sampled(at, new LoadView(nodes, Samples.HELD, Samples.HELD, 1, 2))),
        at);
  }

  private List<Integer> nodesAt(Long... moments) {
    return store.loads(List.of(moments)).stream().map(sample -> sample.load().nodes()).toList();
  }

  @Test
  void aSampleStandsUntilTheNextAndIsForgottenOnceNoPeriodNeedsIt() {
    long kept = Write.Sampled.KEPT.toMillis();
    sample(2_000, 1);
    sample(3_000, 2);
    assertThat(nodesAt(1_999L, 2_000L, 2_999L, 3_000L, kept)).containsExactly(1, 1, 2, 2);

    sample(kept + 4_000, 3);
    assertThat(nodesAt(2_500L, 4_000L, kept + 4_000)).containsExactly(2, 3);
  }
}
