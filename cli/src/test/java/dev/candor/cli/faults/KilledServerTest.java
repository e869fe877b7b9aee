package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing acknowledged is lost, and nothing runs twice. The tasks themselves are the witnesses. */
class KilledServerTest {
  private static final int KILLS = 3;
  private static final int TASKS_PER_JOB = 50;

  /** Task 0 outlives the next kill for certain, and ends while there is no server to tell. */
  private static final String JOB =
      """
      count: %d
      env: {ROUND: "%d"}
      command: |
        echo "$CANDOR_JOB $CANDOR_TASK" >> started
        if [ "$CANDOR_TASK" = 0 ]; then until [ -e "killed-$ROUND" ]; do sleep 0.05; done; fi
        sleep 0.05
        echo "$CANDOR_JOB $CANDOR_TASK" >> finished
      """;

  @TempDir Path folder;

  @Test
  void threeKillsDuring300TasksLoseNoJobAndRepeatNoTask() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 8);
      List<String> jobs = new ArrayList<>();
      for (int round = 0; round < KILLS; round++) {
        String busy = cluster.submit(JOB.formatted(TASKS_PER_JOB, round));
        cluster.await(
            "job " + busy + " to be under way",
            () -> cluster.lines("started").containsAll(List.of(busy + " 0", busy + " 15")));
        String justAcknowledged = cluster.submit(JOB.formatted(TASKS_PER_JOB, round));
        cluster.killServer();
        Files.createFile(folder.resolve("killed-" + round));
        cluster.await(
            "an end with no server", () -> cluster.lines("finished").contains(busy + " 0"));
        cluster.restartServer();
        Collections.addAll(jobs, busy, justAcknowledged);
      }

      for (String job : jobs) {
        assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(cluster.attempts(job))
            .hasSize(TASKS_PER_JOB)
            .extracting(AttemptView::attempt, AttemptView::termination)
            .containsOnly(tuple(1, Termination.SUCCEEDED));
      }
      List<String> everyTask =
          jobs.stream()
              .flatMap(job -> IntStream.range(0, TASKS_PER_JOB).mapToObj(task -> job + " " + task))
              .toList();
      assertThat(everyTask).hasSize(300).doesNotHaveDuplicates();
      assertThat(cluster.lines("started")).containsExactlyInAnyOrderElementsOf(everyTask);
      assertThat(cluster.lines("finished")).containsExactlyInAnyOrderElementsOf(everyTask);
      assertThat(cluster.log()).noneMatch(line -> line.contains(" ERROR "));
    }
  }
}
