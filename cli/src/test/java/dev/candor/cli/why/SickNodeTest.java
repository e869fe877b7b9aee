package dev.candor.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SickNodeTest {
  @Test
  void aJobThatItsNodeFailedForGoodIsPointedToRetry(@TempDir Path folder) throws Exception {
    try (Cluster cluster = new Cluster(folder, "queues: {default: {}}")) {
      String own = cluster.submit("--", "false");
      cluster.await(own, job -> job.state().hasEnded());
      String lost = cluster.submit("--once", "--", "sleep", "600");
      cluster.await(lost, job -> job.startedAt() != null);
      cluster.stopAgent();
      cluster.await(lost, job -> job.state().hasEnded());

      for (String command : new String[] {"status", "why"}) {
        assertThat(cluster.cli().out(command, lost)).contains("'candor retry " + lost + "'");
        assertThat(cluster.cli().out(command, own)).doesNotContain("candor retry");
      }
    }
  }
}
