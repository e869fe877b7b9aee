package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Keepers;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task outlives its agent. If that stays away, the task runs again and spends no retry. */
class LostAgentTest {
  /**
   * The first attempt holds a lock for as long as it lives, which is at most as long as the test.
   */
  private static final String JOB =
      """
      retries: 0
      command: |
        echo "$CANDOR_NODE" >> nodes
        if [ "$CANDOR_ATTEMPT" = 1 ]; then
          exec 9> lock; flock 9; echo locked >> ready
          while [ -e ready ]; do sleep 0.1; done
        fi
      """;

  @TempDir Path folder;

  @Test
  void aKilledAgentsNodeGoesDownAndOnItsReturnKillsWhatItLeft() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      CandorProcess doomed = cluster.startAgent("n1", 1);
      String job = startJob(cluster);
      doomed.kill();
      cluster.client().applyConfig("node_timeout: 1s");
      cluster.await("n1 to go down", () -> cluster.stateOf("n1") == NodeState.DOWN);
      cluster.client().applyConfig("{}");

      assertThat(cluster.client().why(job).value().reason())
          .isEqualTo(WaitReason.NODES_UNAVAILABLE);
      cluster.startAgent("n2", 1);
      assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
      List<AttemptView> attempts = cluster.attempts(job);
      assertThat(attempts)
          .extracting(AttemptView::node, AttemptView::termination)
          .containsExactly(tuple("n1", Termination.NODE_LOST), tuple("n2", Termination.SUCCEEDED));
      assertThat(cluster.isLocked("lock")).isTrue();

      cluster.startAgent("n1", 1);
      cluster.await("the first attempt's death", () -> !cluster.isLocked("lock"));
      cluster.await("n1 to come up", () -> cluster.stateOf("n1") == NodeState.UP);
      assertThat(cluster.attempts(job)).isEqualTo(attempts);
      assertThat(cluster.lines("nodes")).containsExactly("n1", "n2");
    }
  }

  @Test
  void aRestartCostsNoTaskAndAnIdleAgentTakesItsNodeAndKeeperWithIt() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 1h");
      CandorProcess first = cluster.startAgent("n1", 1);
      String job = startJob(cluster);
      first.close();
      assertThat(cluster.isLocked("lock")).isTrue();

      CandorProcess second = cluster.startAgent("n1", 1);
      Files.delete(folder.resolve("ready"));
      cluster.awaitEnd(job);
      assertThat(cluster.attempts(job))
          .extracting(AttemptView::termination)
          .containsExactly(Termination.SUCCEEDED);

      second.close();
      cluster.await("n1 to go down", () -> cluster.stateOf("n1") == NodeState.DOWN);
      cluster.await("the keeper to end", () -> Keepers.beneath(folder).isEmpty());
    }
  }

  @Test
  void withAgentAndKeeperBothKilledNoTaskRunsOnUnwatched() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 1h");
      CandorProcess doomed = cluster.startAgent("n1", 1);
      String job = startJob(cluster);
      doomed.kill();
      ProcessHandle.of(cluster.keeperOf("n1")).orElseThrow().destroyForcibly();
      cluster.await("the first attempt's death", () -> !cluster.isLocked("lock"));

      cluster.startAgent("n1", 1);
      cluster.awaitEnd(job);
      assertThat(cluster.attempts(job))
          .extracting(AttemptView::termination)
          .containsExactly(Termination.NODE_LOST, Termination.SUCCEEDED);
      assertThat(cluster.attempts(job).getFirst().message()).contains("keeper");
    }
  }

  private static String startJob(ProcessCluster cluster) {
    String job = cluster.submit(JOB);
    cluster.await("the task", () -> !cluster.lines("ready").isEmpty());
    return job;
  }
}
