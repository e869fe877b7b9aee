package dev.candor.server.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.UsageView.Cure;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.store.UsageSum;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviceTest {
  @ParameterizedTest
  @CsvSource({
    "RESOURCES, HARDWARE",
    "FRAGMENTATION, HARDWARE",
    "NO_MATCHING_NODE, NONE",
    "WINDOW, NONE",
    "QUEUE_LIMIT, LIMIT",
    "USER_LIMIT, LIMIT",
    "NODES_UNAVAILABLE, REPAIR",
    "SCHEDULER_DOWN, REPAIR",
    "DEPENDENCY, NONE",
    "JOB_LIMIT, NONE"
  })
  void theLargestPartOfTheWaitingNamesTheCure(WaitReason reason, Cure cure) {
    WaitTotals waited = WaitTotals.NONE.plus(reason, 95).plus(WaitReason.RESERVED, 5);

    assertThat(advice(waited, "cpu=1", "cpu=1", "cpu=1").cure()).isEqualTo(cure);
  }

  @Test
  void reasonsWithOneCureCountTogetherAndTheRunnerUpIsNamed() {
    WaitTotals waited =
        WaitTotals.NONE
            .plus(WaitReason.RESOURCES, 30)
            .plus(WaitReason.RESERVED, 30)
            .plus(WaitReason.QUEUE_LIMIT, 40);

    assertThat(advice(waited, "cpu=1", "cpu=1", "cpu=1").sentence())
        .isEqualTo(
            "60% of the waiting was for room, so the cure is more hardware; another 40% was at a queue's max");
    assertThat(advice(WaitTotals.NONE, "cpu=1", "cpu=1", "cpu=1")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cpu=10       | cpu=10 | cpu=1 | SMALLER_REQUESTS | but 90% of the CPUs that tasks held went unused
      cpu=10,gpu=1 | cpu=10 | cpu=1 | HARDWARE         | more hardware; but 90% of the CPUs that tasks held went unused, so smaller requests would help
      cpu=10       | cpu=4  | cpu=0 | HARDWARE         | so the cure is more hardware
      """)
  void hardwareIsRuledOutOnlyIfAllThatWasHeldIsKnownToHaveLainIdle(
      String asked, String measured, String used, Cure cure, String words) {
    Advice advice = advice(WaitTotals.NONE.plus(WaitReason.RESOURCES, 1), asked, measured, used);

    assertThat(advice.cure()).isEqualTo(cure);
    assertThat(advice.sentence()).contains(words);
  }

  private static Advice advice(WaitTotals waited, String asked, String measured, String used) {
    return Advice.of(
        new UsageSum(
            "q", "u", 1, work(asked), work(measured), work(used), ResourceSeconds.NONE, waited));
  }

  private static ResourceSeconds work(String resources) {
    return ResourceSeconds.of(Resources.parse(resources), 1_000);
  }
}
