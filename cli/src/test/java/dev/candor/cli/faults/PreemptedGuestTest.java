package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.client.ReportFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreemptedGuestTest {
  private static final String CONFIG =
      """
      preemption: {rules: [guarantee], after: 1s}
      queues:
        owners: {guarantee: {cpu: 2}}
        guests: {}
      """;

  /** It saves a second of work, and loses at least the second that it takes to stop. */
  private static final String GUEST =
      """
      queue: guests
      resources: {cpu: 2}
      retries: 0
      command: |
        if [ "$CANDOR_ATTEMPT" = 2 ]; then echo again >> guest; exit; fi
        trap 'sleep 1; exit 0' TERM
        sleep 1
        touch "$CANDOR_CHECKPOINT"
        echo saved >> guest
        while :; do sleep 0.05; done
      """;

  @TempDir Path folder;

  @Test
  void aGuestThatExitsWellWhenAskedIsPreemptedRerunsForFreeAndHasAReceipt() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer(CONFIG);
      cluster.startAgent("n1", 2);
      String guest = cluster.submit(GUEST);
      cluster.await("a checkpoint", () -> cluster.lines("guest").contains("saved"));
      String owner = cluster.submit("{queue: owners, resources: {cpu: 2}, command: ['true']}");

      assertThat(cluster.awaitEnd(owner).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.awaitEnd(guest).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.lines("guest")).containsExactly("saved", "again");
      assertThat(cluster.attempts(guest))
          .extracting(AttemptView::termination, AttemptView::exitCode, AttemptView::forJob)
          .containsExactly(
              tuple(Termination.PREEMPTED, 0, owner), tuple(Termination.SUCCEEDED, 0, null));

      AttemptView victim = cluster.attempts(guest).getFirst();
      assertThat(victim.message()).contains("job " + owner);
      assertThat(victim.ranSeconds())
          .isEqualTo(
              Durations.seconds(Duration.between(victim.startedAt(), victim.endedAt()).toMillis()));
      assertThat(victim.lost().amounts()).containsOnlyKeys("cpu");
      assertThat(victim.lost().amounts().get("cpu").doubleValue() / 2)
          .as("seconds since the checkpoint")
          .isBetween(0.5, victim.ranSeconds() - 0.9);

      String user = cluster.client().job(guest).value().user();
      ReceiptView receipt =
          new ReceiptView(
              victim.endedAt(),
              guest,
              0,
              1,
              user,
              "guests",
              "n1",
              Termination.PREEMPTED,
              owner,
              user,
              "owners",
              PreemptionRule.GUARANTEE,
              victim.ranSeconds(),
              Resources.parse("cpu=2"),
              victim.lost());
      assertThat(cluster.client().preemptions(ReportFilter.ALL).all().value().items())
          .containsExactly(receipt);

      cluster.killServer();
      cluster.restartServer();
      assertThat(cluster.client().preemptions(ReportFilter.ALL).all().value().items())
          .containsExactly(receipt);
    }
  }
}
