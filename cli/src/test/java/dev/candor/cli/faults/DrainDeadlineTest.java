package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.node.NodeState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainDeadlineTest {
  /** Task 0 ends when told, and task 1 only when stopped. */
  private static final String JOB =
      """
      count: 2
      retries: 0
      command: |
        if [ "$CANDOR_ATTEMPT" = 2 ]; then exit; fi
        trap 'echo "$CANDOR_TASK" >> stopped; exit 0' TERM
        echo "$CANDOR_TASK" >> started
        while [ -e started ] && [ ! -e "finish-$CANDOR_TASK" ]; do sleep 0.05; done
      """;

  @TempDir Path folder;

  @Test
  void whatIsLeftAtTheDeadlineEndsAsDrainedAndRunsElsewhereForFree() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 2);
      String job = cluster.submit(JOB);
      cluster.await("both tasks", () -> cluster.lines("started").size() == 2);
      cluster.startAgent("n2", 2);

      cluster.client().drain("n1", Duration.ofHours(1));
      Files.createFile(folder.resolve("finish-0"));
      cluster.await("task 0 to end", () -> cluster.node("n1").running() == 1);
      Instant deadline =
          cluster.client().drain("n1", Duration.ofSeconds(3)).value().drainDeadline();
      cluster.killServer();
      cluster.restartServer();

      assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.attempts(job))
          .extracting(AttemptView::task, AttemptView::node, AttemptView::termination)
          .containsExactlyInAnyOrder(
              tuple(0, "n1", Termination.SUCCEEDED),
              tuple(1, "n1", Termination.DRAINED),
              tuple(1, "n2", Termination.SUCCEEDED));
      assertThat(cluster.attempts(job))
          .filteredOn(attempt -> attempt.termination() == Termination.DRAINED)
          .allMatch(attempt -> !attempt.endedAt().isBefore(deadline));
      assertThat(cluster.lines("stopped")).containsExactly("1");
      assertThat(cluster.stateOf("n1")).isEqualTo(NodeState.DRAINING);
    }
  }
}
