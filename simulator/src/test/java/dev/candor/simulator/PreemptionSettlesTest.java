package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Receipt;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * With all four rules on, a scavenger, and tasks that never end, only preemption can keep a
 * simulation going. So it settles exactly if the simulation comes to an end.
 */
class PreemptionSettlesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 60);
  private static final List<String> RESOURCES = List.of("cpu", "gpu", "seat");
  private static final List<String> LEAVES = List.of("a.x", "a.y", "b", "c", "a.spare");

  @Test
  void onRandomClustersUnderAllFourRules() {
    Set<PreemptionRule> used = EnumSet.noneOf(PreemptionRule.class);
    for (int seed = 1; seed <= SEEDS; seed++) {
      Scenario scenario = ScenarioFile.parse(scenario(new Random(seed * 7_919L)));
      int tasks = scenario.jobs().stream().mapToInt(job -> job.spec().taskCount()).sum();
      String name = "displacements with seed " + seed;
      List<Receipt> receipts = new ArrayList<>();

      Report report =
          Simulation.run(
              scenario,
              events -> {
                for (Event event : events) {
                  if (event instanceof Event.AttemptEnded ended && ended.receipt() != null) {
                    receipts.add(ended.receipt());
                  }
                }
                assertThat(receipts.size()).as(name).isLessThanOrEqualTo(2 * tasks);
              });

      assertThat(report.unfinished())
          .as(name)
          .extracting(Report.Unfinished::reason)
          .doesNotContain(WaitReason.PREEMPTION, WaitReason.DEFRAGMENTATION, WaitReason.RESERVED);
      receipts.forEach(receipt -> used.add(receipt.beneficiary().rule()));
    }
    assertThat(used)
        .as("the rules that the scenarios exercised")
        .containsExactly(PreemptionRule.values());
  }

  private static String scenario(Random dice) {
    String jobs =
        IntStream.range(0, 4 + dice.nextInt(10))
            .mapToObj(_ -> job(dice))
            .collect(Collectors.joining(", "));
    return """
        config:
          preemption: {rules: [guarantee, priority, fair_share, defragmentation], after: %ss}
          queues:
            a: {weight: 2, max: {cpu: 20}, queues: {x: {guarantee: %s}, y: {guarantee: %s}, spare: {scavenger: true}}}
            b: {guarantee: %s}
            c: {guarantee: %s, user_max: {cpu: 8}}
        nodes: [{name: n, count: %s, resources: {cpu: 8, gpu: 4, seat: 6}}]
        jobs: [%s]
        """
        .formatted(
            dice.nextInt(2) * 30,
            guarantee(dice),
            guarantee(dice),
            guarantee(dice),
            guarantee(dice),
            1 + dice.nextInt(4),
            jobs);
  }

  private static String guarantee(Random dice) {
    return RESOURCES.stream()
        .filter(_ -> dice.nextInt(3) == 0)
        .map(name -> name + ": " + (1 + dice.nextInt(8)))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private static String job(Random dice) {
    return "{at: %ss, user: u%s, queue: %s, priority: %s, count: %s, gang: %s, stops_after: %ss, resources: {cpu: %s, gpu: %s, seat: %s}}"
        .formatted(
            dice.nextInt(200),
            dice.nextInt(3),
            LEAVES.get(dice.nextInt(LEAVES.size())),
            dice.nextInt(2),
            1 + dice.nextInt(4),
            dice.nextInt(5) == 0,
            dice.nextInt(3) * 5,
            1 + dice.nextInt(6),
            dice.nextInt(2) * dice.nextInt(4),
            dice.nextInt(2) * dice.nextInt(5));
  }
}
