package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.node.NodeState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under default settings two attempts of a task never run at once, and an outage loses no work. */
class OneCopyTest {
  /** Each attempt notes its number for as long as it runs, from a child in a session of its own. */
  private static final String WRITER =
"""
command: |
  setsid --wait sh -c 'until [ -e finish ] || [ ! -e config.yaml ]; do echo $CANDOR_ATTEMPT >>shared; sleep 0.05; done'
""";

  @TempDir Path folder;

  @Test
  void theTaskOfAFrozenAgentHaltsBeforeItIsReplacedAndNeverGoesOn() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 8s");
      CandorProcess frozen = cluster.startAgent("n1", 2);
      String job = start(cluster);
      cluster.startAgent("n2", 2);

      frozen.signal("STOP");
      try {
        // Its launch waits in the frozen agent's socket.
        cluster.awaitEnd(cluster.submit("{command: echo result, output: kept}"));
        cluster.await(
            "the second attempt", () -> Collections.frequency(cluster.lines("shared"), "2") > 10);
      } finally {
        frozen.signal("CONT");
      }
      cluster.await("n1 to return", () -> cluster.stateOf("n1") == NodeState.UP);
      cluster.client().drain("n2", null);
      cluster.awaitEnd(cluster.submit("command: [sleep, '0.5']"));
      Files.createFile(folder.resolve("finish"));

      assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.lines("shared")).contains("1", "2").isSorted();
      assertThat(folder.resolve("kept")).hasContent("result");
    }
  }

  @Test
  void aServerThatIsGoneCostsNoWorkAndOneThatIsUnreachableOnlyAPause() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 8s");
      cluster.startAgent("direct", 1);
      String direct = start(cluster);
      try (Relay network = new Relay(cluster.address())) {
        ProcessCluster.connected(cluster.spawnAgent(network.address(), Map.of(), "behind", 1));
        String behind = cluster.submit(WRITER.replace("shared", "other"));
        cluster.await("the task", () -> !cluster.lines("other").isEmpty());

        cluster.killServer();
        Thread.sleep(Duration.ofSeconds(10));
        int stood = cluster.lines("other").size();
        int went = cluster.lines("shared").size();
        cluster.await("more work", () -> cluster.lines("shared").size() > went + 10);
        assertThat(cluster.lines("other")).hasSize(stood);
        cluster.writeConfig("node_timeout: 60s"); // However slowly the agents come back.
        cluster.restartServer();
        cluster.await("the thaw", () -> cluster.lines("other").size() > stood);
        Files.createFile(folder.resolve("finish"));

        for (String job : List.of(direct, behind)) {
          cluster.awaitEnd(job);
          assertThat(cluster.attempts(job))
              .extracting(AttemptView::termination)
              .containsExactly(Termination.SUCCEEDED);
        }
        assertThat(cluster.attempts(behind).getFirst().usage().pausedSeconds()).isGreaterThan(1);
        assertThat(cluster.cli().out("status", behind)).contains("paused");
        assertThat(cluster.metrics()).contains("candor_paused_seconds_total{queue=\"default\"}");
      }
    }
  }

  private static String start(ProcessCluster cluster) {
    String job = cluster.submit(WRITER);
    cluster.await("the task", () -> !cluster.lines("shared").isEmpty());
    return job;
  }

  @Test
  void aServerThatHasMovedReplacesNothingWhoseAgentMayStillDialTheOldPlace() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 8s");
      CandorProcess left = cluster.startAgent("n1", 1);
      String job = start(cluster);
      cluster.killServer();
      cluster.moveServer();
      cluster.startAgent("n2", 1);
      Thread.sleep(Duration.ofSeconds(9));

      assertThat(cluster.attempts(job))
          .extracting(AttemptView::termination)
          .containsOnlyNulls()
          .hasSize(1);

      left.kill();
      cluster.await("the pause", () -> standsStill(cluster));
      cluster.cli().out("remove", "n1");
      cluster.await("the second attempt", () -> cluster.lines("shared").contains("2"));
      cluster.startAgent("n1", 1); // Only an agent clears away what the attempt leaves.
      Files.createFile(folder.resolve("finish"));
      cluster.awaitEnd(job);
      assertThat(cluster.lines("shared")).isSorted();
    }
  }

  private static boolean standsStill(ProcessCluster cluster) {
    int before = cluster.lines("shared").size();
    LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
    return cluster.lines("shared").size() == before;
  }
}
