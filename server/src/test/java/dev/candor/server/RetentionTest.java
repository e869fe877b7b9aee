package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.UsageView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.history.History;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.store.Store;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RetentionTest extends Running {
  @Test
  void aPrunedJobIsSaidToBeSoAndItsUsageStays() {
    server.close();
    Instant founded = Instant.now().minus(Duration.ofDays(3)).truncatedTo(ChronoUnit.DAYS);
    data = folder;
    storeOneJobThatRanAt(founded.toEpochMilli());
    start(options(null));
    String live = admin.submit("{command: x, after: ['1']}").id();
    UsageView before = admin.get("/v1/usage").as(UsageView.class);

    admin.configure("retention: 1d");
    eventually(() -> admin.get("/v1/jobs/1").status() != 200);

    assertThat(admin.get("/v1/jobs/1").problem(410).detail())
        .contains("has been deleted (retention)");
    assertThat(admin.post("/v1/jobs/1/cancel", "").status()).isEqualTo(410);
    assertThat(admin.get("/v1/jobs/9").status()).isEqualTo(404);
    assertThat(admin.post("/v1/jobs", "{command: x, after: ['1']}").problem(400).detail())
        .contains("whether it succeeded is not known");
    UsageView after = admin.get("/v1/usage?since=" + founded.plusSeconds(600)).as(UsageView.class);
    assertThat(after.since()).isEqualTo(founded);
    assertThat(after.all().asked())
        .isEqualTo(before.all().asked())
        .isNotEqualTo(ResourceSeconds.NONE);
    assertThat(admin.get("/v1/preemptions/totals").as(PreemptionTotals.class).prunedBefore())
        .isAfter(founded);
    assertThat(admin.get("/v1/history?until=" + founded.plusSeconds(600)).status()).isEqualTo(410);
    assertThat(admin.get("/v1/history").as(History.class).since()).isAfter(founded);
    restart();
    assertThat(admin.job(live).waiting().reason()).isEqualTo(WaitReason.NO_MATCHING_NODE);
  }

  @Test
  void aRetentionOfMinutesIsTakenForASlip() {
    assertThat(admin.send("PUT", "/v1/config", "retention: 6m").problem(400).detail())
        .contains("at least 1h");
  }

  private void storeOneJobThatRanAt(long at) {
    JobSpec spec = JobFile.parse("command: x").jobs().getFirst();
    Job job = new Job(1, new Submitter("ann", false, null), "default", at, spec, null, List.of());
    Attempt attempt =
        new Attempt(new AttemptId(1, 0, 1, at), "n1", Resources.parse("cpu=1"), List.of(), at);
    long end = at + 60_000;
    try (Store store = Stores.sqlite(data.resolve("candor.db"), new SimpleMeterRegistry())) {
      store.load(at);
      store.commit(
          List.of(
              new Event.JobAccepted(job),
              new Event.AttemptStarted(job, attempt),
              new Event.AttemptEnded(
                  end, job, attempt, Outcome.of(Termination.SUCCEEDED, ""), null),
              new Event.JobEnded(
                  new JobStatus(
                      job,
                      JobState.SUCCEEDED,
                      new TaskCounts(0, 0, 1, 0, 0),
                      null,
                      WaitTotals.NONE,
                      new TreeMap<>(),
                      at,
                      end,
                      null))),
          List.of(),
          System.currentTimeMillis());
    }
  }
}
