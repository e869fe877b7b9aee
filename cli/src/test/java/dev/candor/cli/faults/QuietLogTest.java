package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log grows with jobs, not with tasks, and a healthy cluster warns of nothing. */
class QuietLogTest {
  @TempDir Path folder;

  @Test
  void aThousandTasksWriteAtMostTwentyLinesFromStartToShutdown() throws IOException {
    ProcessCluster cluster = new ProcessCluster(folder);
    try (cluster) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 16);

      JobView job = cluster.awaitEnd(cluster.submit("{command: ['true'], count: 1000}"));

      assertThat(job.terminations()).containsExactly(entry(Termination.SUCCEEDED, 1000L));
    }
    assertThat(cluster.log()).hasSizeBetween(1, 20).allMatch(line -> line.matches("\\S+ INFO .*"));
  }
}
