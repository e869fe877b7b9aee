package dev.candor.store;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.history.JobAction;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.WaitClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;

/** A made-up history of a few days, with long and short attempts whose ends arrive out of order. */
final class Past {
  static final List<String> USERS = List.of("ann", "bo", "cy");
  static final List<String> QUEUES = List.of("lab.vision", "lab.speech", "lab-2", "ops");
  static final long LENGTH = 4 * Days.MILLIS;

  final List<Event.AttemptEnded> ends = new ArrayList<>();
  final List<JobStatus> jobs = new ArrayList<>();

  private final Random random = new Random(7);

  Past(Store store, int count) {
    Job sample = Samples.job(0, "", "");
    List<Event> events = new ArrayList<>();
    List<Write> writes = new ArrayList<>();
    for (int id = 1; id <= count; id++) {
      long now = 10_000 + id * LENGTH / count;
      long submitted = Math.max(2_000, now - (5_000L << random.nextInt(16)));
      Job job =
          new Job(
              id,
              new Submitter(any(USERS), false, null),
              any(QUEUES),
              submitted,
              sample.spec(),
              null,
              List.of());
      events.add(new Event.JobAccepted(job));
      for (int task = 0; task < 3; task++) {
        Event.AttemptEnded end = run(job, task, now - random.nextInt(3_000));
        Collections.addAll(events, new Event.AttemptStarted(job, end.attempt()), end);
        ends.add(end);
      }
      JobState state = any(List.of(JobState.SUCCEEDED, JobState.FAILED));
      jobs.add(
          new JobStatus(
              job,
              state,
              new TaskCounts(0, 0, 3, 0, 0),
              null,
              WaitTotals.NONE,
              new TreeMap<>(),
              submitted,
              now,
              null));
      events.add(new Event.JobEnded(jobs.getLast()));
      events.add(
          new Event.ClockSaved(
              now,
              new WaitClock(1, "ops", "bo", WaitReason.RESOURCES, id % 4, WaitTotals.NONE, now, 0),
              null));
      events.add(new Event.UseSaved(new PastUse("ops", "bo", id, now)));
      Node node = Samples.node(id % 2 == 0);
      events.add(
          new Event.NodeChanged(
              new Node(node.spec(), node.connected(), true, null, null, now, "joined")));
      writes.add(
          new Write.Submitted(new Submission("ann", "key" + id, "digest", List.of(job.id()))));
      writes.add(new Write.Forecasted(id, 0, submitted, null));
      writes.add(new Write.Acted(id, submitted, JobAction.Kind.HOLD));
      if (id % 20 == 0 || id == count) {
        store.commit(events, writes, now);
        events.clear();
        writes.clear();
      }
    }
  }

  private Event.AttemptEnded run(Job job, int task, long endedAt) {
    Resources held = Resources.parse(any(List.of("cpu=0.5", "cpu=2,memory=3Gi,gpu=1")));
    Attempt attempt =
        new Attempt(new AttemptId(job.id(), task, 1, 1), "n1", held, List.of(), job.submittedAt());
    long ran = endedAt - attempt.startedAt();
    Receipt receipt =
        random.nextInt(4) > 0
            ? null
            : new Receipt(
                new Beneficiary(1, any(USERS), any(QUEUES), PreemptionRule.GUARANTEE),
                ran,
                ResourceSeconds.of(held, ran));
    Termination end = receipt == null ? Termination.SUCCEEDED : Termination.PREEMPTED;
    Usage quarterOfACore = new Usage(ran / 4_000.0, null, null, null);
    return new Event.AttemptEnded(
        endedAt, job, attempt, new Outcome(end, 0, null, "", quarterOfACore, null), receipt);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
