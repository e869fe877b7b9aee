package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * No result is lost and no attempt starts twice, whenever the agent is killed. The tasks themselves
 * are the witnesses. At full size: {@code -Dcandor.kills=50 -Dcandor.kills.tasks=5000}.
 */
class KilledAgentTest {
  private static final int KILLS = Integer.getInteger("candor.kills", 4);
  private static final int TASKS = Integer.getInteger("candor.kills.tasks", 300);
  private static final long SEED = Long.getLong("candor.kills.seed", 1);

  /** Each has its own result, which no agent could guess. Task 0 outlives every kill. */
  private static final String JOB =
      """
      count: %d
      retries: 0
      command: |
        echo "$CANDOR_TASK $CANDOR_ATTEMPT" >> started
        if [ "$CANDOR_TASK" = 0 ]; then while [ -e killing ]; do sleep 0.2; done; fi
        sleep "0.$(($$ %% 3))"
        echo "$CANDOR_TASK $CANDOR_ATTEMPT $(($$ %% 4))" >> results
        exit $(($$ %% 4))
      """
          .formatted(TASKS);

  @TempDir Path folder;

  @Test
  void killsAtRandomMomentsLoseNoResultAndRepeatNoAttempt() throws Exception {
    Random random = new Random(SEED);
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 1h");
      Instant before = Instant.now();
      CandorProcess agent = cluster.startAgent("n1", 16);
      long startMillis = Duration.between(before, Instant.now()).toMillis();
      long keeper = cluster.keeperOf("n1");
      Path killing = Files.createFile(folder.resolve("killing"));
      String job = cluster.submit(JOB);

      int[] moments = random.ints(KILLS, 16, TASKS * 9 / 10).sorted().toArray();
      for (int kill = 0; kill < KILLS; kill++) {
        int moment = moments[kill];
        if (kill % 4 == 2) {
          // While it may still be recovering from the last kill.
          Thread.sleep((long) (random.nextDouble(0.5, 1) * startMillis));
        } else {
          ProcessCluster.connected(agent);
          cluster.await(moment + " starts", () -> cluster.lines("started").size() >= moment);
          Thread.sleep(random.nextInt(100));
        }
        agent.kill();
        agent = cluster.spawnAgent(cluster.address(), Map.of(), "n1", 16);
      }
      ProcessCluster.connected(agent);
      assertThat(cluster.keeperOf("n1")).isEqualTo(keeper);
      Files.delete(killing);
      cluster.awaitEnd(job);

      List<AttemptView> ran = cluster.attempts(job);
      assertThat(ran.stream().map(AttemptView::task).sorted())
          .isEqualTo(IntStream.range(0, TASKS).boxed().toList());
      assertThat(cluster.lines("started").stream().sorted())
          .isEqualTo(ran.stream().map(KilledAgentTest::name).sorted().toList());
      assertThat(cluster.lines("results").stream().sorted())
          .isEqualTo(
              ran.stream().map(each -> name(each) + " " + each.exitCode()).sorted().toList());
      assertThat(ran)
          .allMatch(
              each ->
                  each.termination()
                      == (each.exitCode() == 0 ? Termination.SUCCEEDED : Termination.FAILED));
      assertThat(cluster.log()).noneMatch(line -> line.contains(" ERROR "));
    }
  }

  private static String name(AttemptView attempt) {
    return attempt.task() + " " + attempt.attempt();
  }
}
