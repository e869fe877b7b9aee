package dev.candor.web.preemptions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.Page;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.PreemptionTotals.Total;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
  @Test
  void whoLostMostWorkComesFirstHoweverFewTheirAttempts() {
    List<Total> users =
        List.of(
            lost("often", 20, "cpu=1", 60),
            lost("long", 1, "cpu=8", 3_600),
            lost("rare", 1, "cpu=1,gpu=1", 600));
    Total all = users.stream().reduce(Total::plus).orElseThrow();
    PreemptionTotals totals =
        new PreemptionTotals(all, List.of(), List.of(), users, List.of(), null);

    assertThat(
            new Receipts("1d", "user", totals, List.of(), 0, new Page<>(List.of(), null)).losers())
        .extracting(Total::name)
        .containsExactly("rare", "long", "often");
  }

  private static Total lost(String user, long attempts, String resources, long seconds) {
    Resources taken = Resources.parse(resources);
    return new Total(user, attempts, taken, ResourceSeconds.of(taken, seconds * 1_000));
  }
}
