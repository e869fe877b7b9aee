package dev.candor.bench.history;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.ReportFilter;
import dev.candor.model.job.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The requests that the commands make, with each kind of filter. */
final class Questions {
  private static final int PAGE = 100;
  private static final String USER = Filler.user(7);
  private static final String LEAF = Filler.queue(7);
  private static final String PARENT = "lab1";

  private final SequencedMap<String, Runnable> all = new LinkedHashMap<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final CandorClient client;

  Questions(CandorClient client, long jobs, Instant end) {
    this.client = client;
    List<JobState> live = List.of(JobState.WAITING, JobState.RUNNING);
    jobs("jobs", JobFilter.ALL);
    jobs("jobs, live, of a user", JobFilter.ALL.states(live).user(USER));
    jobs("jobs, failed", JobFilter.ALL.states(List.of(JobState.FAILED)));
    jobs("jobs of a user", JobFilter.ALL.user(USER));
    jobs("jobs of a parent queue", JobFilter.ALL.queue(PARENT));
    jobs("jobs of a user in another's queue", JobFilter.ALL.user(USER).queue(PARENT));
    all.put(
        "status",
        () -> {
          String job = Long.toString(random.nextLong(jobs) + 1);
          client.job(job);
          client.attempts(job, null, null).page(PAGE, null);
          client.why(job);
        });
    Duration week = Duration.ofDays(7);
    reports("", () -> ReportFilter.ALL);
    reports(
        ", last week",
        () -> ReportFilter.ALL.since(end.minus(week).plusSeconds(random.nextInt(86_400))));
    reports(
        ", an earlier week",
        () -> {
          Instant since =
              end.minus(week.multipliedBy(4)).plusSeconds(random.nextLong(2 * week.toSeconds()));
          return ReportFilter.ALL.since(since).until(since.plus(week));
        });
    reports(" of a user", () -> ReportFilter.ALL.user(USER));
    reports(" of a leaf", () -> ReportFilter.ALL.queue(LEAF));
    reports(" of a parent queue", () -> ReportFilter.ALL.queue(PARENT));
  }

  SequencedMap<String, Runnable> byName() {
    return all;
  }

  private void jobs(String name, JobFilter filter) {
    all.put(name, () -> client.jobs(filter).page(PAGE, null));
  }

  private void reports(String which, Supplier<ReportFilter> filters) {
    all.put(
        "preemptions" + which,
        () -> {
          ReportFilter filter = filters.get();
          client.preemptions(filter).page(PAGE, null);
          client.preemptionTotals(filter);
        });
    all.put("usage" + which, () -> client.usage(filters.get()));
  }
}
