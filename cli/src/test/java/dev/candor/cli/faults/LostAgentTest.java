package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.CandorProcess;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task whose agent goes away runs again, and spends no retry. */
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
          while [ -e lock ]; do sleep 0.1; done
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
      assertThat(firstAttemptLives()).isTrue();

      cluster.startAgent("n1", 1);
      assertThat(firstAttemptLives()).isFalse();
      assertThat(cluster.stateOf("n1")).isEqualTo(NodeState.UP);
      assertThat(cluster.attempts(job)).isEqualTo(attempts);
      assertThat(cluster.lines("nodes")).containsExactly("n1", "n2");
    }
  }

  @Test
  void anAgentThatIsShutDownSaysSoAndNobodyWaitsForTheTimeout() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 1h");
      CandorProcess leaving = cluster.startAgent("n1", 1);
      String job = startJob(cluster);
      cluster.startAgent("n2", 1);
      leaving.close();

      assertThat(firstAttemptLives()).isFalse();
      assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.attempts(job))
          .extracting(AttemptView::node, AttemptView::termination)
          .containsExactly(tuple("n1", Termination.NODE_LOST), tuple("n2", Termination.SUCCEEDED));
      assertThat(cluster.attempts(job).getFirst().message()).contains("agent was shut down");
      cluster.await("n1 to go down", () -> cluster.stateOf("n1") == NodeState.DOWN);
    }
  }

  private static String startJob(ProcessCluster cluster) {
    String job = cluster.submit(JOB);
    cluster.await("the task", () -> !cluster.lines("ready").isEmpty());
    return job;
  }

  private boolean firstAttemptLives() throws IOException, InterruptedException {
    return new ProcessBuilder("flock", "--nonblock", folder.resolve("lock").toString(), "true")
            .start()
            .waitFor()
        != 0;
  }
}
