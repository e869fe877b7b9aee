package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.CandorProcess;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.node.NodeState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that goes silent, with its agent and its tasks alive behind the cut. */
class CutOffNodeTest {
  /**
   * The first attempt ignores SIGTERM, holds a lock while it lives, and exits with 3 when told. A
   * later one says whether it finds the first alive.
   */
  private static String job(String onDisconnect, String grace, String name) {
    return """
      on_disconnect: %s
      grace: %s
      env: {NAME: %s}
      command: |
        exec 9> "$NAME.lock"
        if [ "$CANDOR_ATTEMPT" != 1 ]; then
          if flock --nonblock 9; then echo alone; else echo twice; fi >> "$NAME"
          exit
        fi
        trap '' TERM
        flock 9; echo started >> "$NAME"
        while [ -e "$NAME" ] && [ ! -e "$NAME.finish" ]; do sleep 0.1; done
        exit 3
      """
        .formatted(onDisconnect, grace, name);
  }

  @TempDir Path folder;

  @Test
  void aShortGapChangesNothing() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 40s");
      try (Relay network = new Relay(cluster.address())) {
        ProcessCluster.connected(cluster.spawnAgent(network.address(), Map.of(), "n1", 2));
        String during = start(cluster, "keep", "1s", "during");
        String after = start(cluster, "stop", "1s", "after");
        cluster.startAgent("n2", 2);
        Instant upSince = cluster.node("n1").since();

        network.cut();
        finish(cluster, "during");
        Thread.sleep(Duration.ofSeconds(6));
        assertThat(cluster.client().job(during).value().state()).isEqualTo(JobState.RUNNING);
        network.mend();

        cluster.awaitEnd(during);
        assertThat(cluster.isLocked("after.lock")).isTrue();
        finish(cluster, "after");
        cluster.awaitEnd(after);
        for (String job : List.of(during, after)) {
          assertThat(cluster.attempts(job))
              .extracting(AttemptView::node, AttemptView::termination, AttemptView::exitCode)
              .containsExactly(tuple("n1", Termination.FAILED, 3));
        }
        assertThat(cluster.node("n1").since()).isEqualTo(upSince);
      }
    }
  }

  @Test
  void aLongGapLosesTheAttemptsAndOnlyThoseThatMayRunTwiceDo() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 10s");
      try (Relay network = new Relay(cluster.address())) {
        ProcessCluster.connected(cluster.spawnAgent(network.address(), Map.of(), "n1", 3));
        List<String> jobs =
            List.of(
                start(cluster, "keep", "1s", "late"),
                start(cluster, "keep", "1s", "kept"),
                start(cluster, "stop", "1h", "stopped"));
        cluster.startAgent("n2", 3);

        network.cut();
        jobs.forEach(cluster::awaitEnd);
        assertThat(cluster.stateOf("n1")).isEqualTo(NodeState.DOWN);
        assertThat(cluster.lines("kept")).containsExactly("started", "twice");
        assertThat(cluster.lines("stopped")).containsExactly("started", "alone");
        List<List<AttemptView>> history = jobs.stream().map(cluster::attempts).toList();
        for (List<AttemptView> attempts : history) {
          assertThat(attempts)
              .extracting(AttemptView::node, AttemptView::termination, AttemptView::exitCode)
              .containsExactly(
                  tuple("n1", Termination.NODE_LOST, null), tuple("n2", Termination.SUCCEEDED, 0));
        }

        finish(cluster, "late");
        network.mend();
        cluster.await("n1 to return", () -> cluster.stateOf("n1") == NodeState.UP);
        cluster.await("n1 to kill what was replaced", () -> !cluster.isLocked("kept.lock"));
        cluster.client().drain("n2", null);
        String whole = cluster.submit("{command: ['true'], resources: {cpu: 3}}");
        assertThat(cluster.awaitEnd(whole).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(jobs.stream().map(cluster::attempts)).isEqualTo(history);
        assertThat(jobs.stream().map(job -> cluster.awaitEnd(job).state()))
            .containsOnly(JobState.SUCCEEDED);
      }
    }
  }

  @Test
  void aJobThatMustNotRunTwiceIsStoppedEvenIfItsAgentIsDead() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("node_timeout: 10s");
      CandorProcess doomed = cluster.startAgent("n1", 1);
      String job = start(cluster, "stop", "1h", "stopped");
      cluster.startAgent("n2", 1);
      doomed.kill();

      assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.lines("stopped")).containsExactly("started", "alone");
      // Only an agent clears away what the attempt leaves.
      cluster.startAgent("n1", 1);
    }
  }

  private static String start(
      ProcessCluster cluster, String onDisconnect, String grace, String name) {
    String job = cluster.submit(job(onDisconnect, grace, name));
    cluster.await("the task " + name, () -> !cluster.lines(name).isEmpty());
    return job;
  }

  private void finish(ProcessCluster cluster, String name) throws IOException {
    Files.createFile(folder.resolve(name + ".finish"));
    cluster.await("the end of " + name, () -> !cluster.isLocked(name + ".lock"));
  }
}
