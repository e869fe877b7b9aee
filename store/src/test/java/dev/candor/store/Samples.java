package dev.candor.store;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.Unsuccessful;
import dev.candor.model.state.WaitClock;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Records to store, each with every field in use. */
final class Samples {
  static final Resources HELD = Resources.parse("cpu=0.1,memory=3Gi,licence=1");
  static final WaitTotals WAITED = WaitTotals.NONE.plus(WaitReason.QUEUE_LIMIT, 1_500);

  private Samples() {}

  /** With its requests settled, as the scheduler hands a job to the store. */
  static JobSpec admitted(String file) {
    JobSpec spec = JobFile.parse(file).jobs().getFirst();
    return spec.withGroups(
        spec.groups().stream()
            .map(group -> group.withTerms(group.resources(), group.timeLimit()))
            .toList());
  }

  static Job job(long id, String user, String queue) {
    JobSpec spec =
        admitted(
            """
                name: "it's; DROP TABLE jobs ? :x"
                command: [echo, "héllo"]
                count: 3
                time_limit: 90s
                env: {A: b}
                on_disconnect: keep
                """);
    return new Job(id, new Submitter(user, false, "/home"), queue, 100, spec, spec, List.of(7L));
  }

  static JobProgress progress(long job, JobState state) {
    return new JobProgress(
        job,
        state,
        "ops",
        null,
        JobCause.of("exit 1"),
        List.of(2),
        1,
        0,
        counts(),
        110L,
        4,
        WAITED,
        120,
        130L,
        null,
        List.of(),
        Unsuccessful.NONE);
  }

  static JobStatus ended(Job job, JobState state) {
    return new JobStatus(
        job,
        state,
        new TaskCounts(0, 0, 2, 1, 0),
        null,
        WAITED,
        counts(),
        110L,
        900L,
        JobCause.of("exit 1"));
  }

  static List<Event> accepted(Job job, JobState state) {
    return List.of(
        new Event.JobAccepted(job),
        state.hasEnded()
            ? new Event.JobEnded(ended(job, state))
            : new Event.JobSaved(progress(job.id(), state)));
  }

  static Attempt attempt(long job, int task, int number) {
    return new Attempt(new AttemptId(job, task, number, 1L << 41), "n1", HELD, List.of(0, 2), 200);
  }

  static WaitClock clock(long id, int jobs) {
    return new WaitClock(id, "lab", "ann", WaitReason.RESOURCES, jobs, WAITED, 300, 250);
  }

  static Node node(boolean connected) {
    return new Node(
        new NodeSpec(
            "n1", HELD, new TreeMap<>(Map.of("arch", "amd64")), "10.0.0.1", NodeAbilities.ALL),
        connected,
        true,
        null,
        null,
        50,
        "joined");
  }

  private static SortedMap<Termination, Long> counts() {
    return new TreeMap<>(Map.of(Termination.NODE_LOST, 2L));
  }
}
