package dev.candor.bench.history;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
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
import dev.candor.model.state.WaitClock;
import dev.candor.store.Store;
import dev.candor.store.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes the made-up past of a cluster through the store's own commits. Whatever its length, the
 * cluster is the same: half a million attempts a month, 200 users in 20 leaves, jobs of ten tasks
 * that run for a second to a few hours, one attempt in fifty preempted, and a forecast for one job
 * in twenty.
 */
final class Filler {
  private static final long MILLIS_PER_JOB = 50_000;

  private static final int USERS = 200;
  private static final int TASKS = 10;
  private static final int JOBS_PER_COMMIT = 100;
  private static final List<JobSpec> SPECS =
      Stream.of("cpu: 1", "cpu: 4, memory: 8Gi", "cpu: 8, memory: 32Gi, gpu: 1")
          .map(asked -> "{command: [work], count: %s, resources: {%s}}".formatted(TASKS, asked))
          .map(file -> JobFile.parse(file).jobs().getFirst())
          .toList();

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Event> events = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();
  private final long jobs;
  private final long start;

  Filler(long attempts, Instant end) {
    this.jobs = attempts / TASKS;
    this.start = end.toEpochMilli() - jobs * MILLIS_PER_JOB;
  }

  static String user(int number) {
    return "user" + number;
  }

  static String queue(int user) {
    return "lab%s.team%s".formatted(user % 4, user % 20 / 4);
  }

  /** Returns the number of jobs. */
  long fill(Store store) {
    store.lead("");
    store.load(start);
    for (long id = 1; id <= jobs; id++) {
      long now = start + id * MILLIS_PER_JOB;
      addJob(id, now);
      if (id % JOBS_PER_COMMIT == 0 || id == jobs) {
        store.commit(events, writes, now);
        events.clear();
        writes.clear();
      }
    }
    store.resign();
    return jobs;
  }

  private void addJob(long id, long end) {
    int user = random.nextInt(USERS);
    long started = Math.max(start, end - (1_000L << random.nextInt(14)));
    long submitted = Math.max(start, started - 5_000);
    JobSpec spec = SPECS.get(random.nextInt(SPECS.size()));
    Job job =
        new Job(
            id,
            new Submitter(user(user), false, null),
            queue(user),
            submitted,
            spec,
            null,
            List.of());
    events.add(new Event.JobAccepted(job));
    events.add(new Event.ClockSaved(end - 1, clock(job, 1, end), null));
    events.add(new Event.ClockSaved(end, clock(job, 0, end), null));
    SortedMap<Termination, Long> terminations = new TreeMap<>();
    for (int task = 0; task < TASKS; task++) {
      terminations.merge(addAttempt(job, task, started, end), 1L, Long::sum);
    }
    if (id % 20 == 0) {
      writes.add(new Write.Forecasted(id, submitted - 1, started + random.nextInt(60_000), null));
    }
    JobState state = random.nextInt(20) == 0 ? JobState.FAILED : JobState.SUCCEEDED;
    WaitTotals waited = WaitTotals.NONE.plus(WaitReason.RESOURCES, started - submitted);
    events.add(
        new Event.JobEnded(
            new JobStatus(
                job,
                state,
                new TaskCounts(0, 0, TASKS, 0, 0),
                null,
                waited,
                terminations,
                started,
                end,
                null)));
  }

  private Termination addAttempt(Job job, int task, long started, long end) {
    Resources held = job.spec().group(task).resources();
    Attempt attempt =
        new Attempt(
            new AttemptId(job.id(), task, 1, start),
            "node" + job.id() % 100,
            held,
            List.of(),
            started);
    long ran = end - started;
    Receipt receipt = null;
    if (random.nextInt(50) == 0) {
      int gainer = random.nextInt(USERS);
      receipt =
          new Receipt(
              new Beneficiary(job.id(), user(gainer), queue(gainer), PreemptionRule.GUARANTEE),
              ran,
              ResourceSeconds.of(held, ran));
    }
    Termination termination = receipt == null ? Termination.SUCCEEDED : Termination.PREEMPTED;
    Usage usage = new Usage(ran / 2_000.0, 1L << 30, null, null);
    events.add(new Event.AttemptStarted(job, attempt));
    events.add(
        new Event.AttemptEnded(
            end, job, attempt, new Outcome(termination, 0, null, "", usage, null), receipt));
    return termination;
  }

  private static WaitClock clock(Job job, int jobs, long at) {
    return new WaitClock(
        job.id(), job.queue(), job.user(), WaitReason.RESOURCES, jobs, WaitTotals.NONE, at, at);
  }
}
