package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Quantities;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.Unsuccessful;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The cluster as it stands when a scenario's clock starts. The scheduler takes it up as it would
 * after a restart, so jobs that are under way keep their age and their places.
 */
final class InitialState {
  private final Scenario scenario;
  private final List<Node> nodes;
  private final List<LiveState.LiveJob> jobs = new ArrayList<>();
  private final List<TaskProgress> tasks = new ArrayList<>();
  private final List<Event.AttemptStarted> attempts = new ArrayList<>();

  InitialState(Scenario scenario, Submissions submissions) {
    this.scenario = scenario;
    this.nodes =
        scenario.nodes().stream()
            .map(
                node ->
                    new Node(
                        node,
                        true,
                        false,
                        null,
                        null,
                        scenario.from(),
                        "joined with " + Quantities.words(node.resources())))
            .toList();
    // This one never makes a pass: it only gives each job its id, queue and terms.
    Scheduler admitting = new Scheduler(LiveState.empty(scenario.config()), 0, 0);
    scenario.background().attestations().forEach(word -> admitting.attest(word, 0));
    scenario.jobs().stream()
        .takeWhile(job -> job.at() < scenario.from())
        .forEach(
            job -> submissions.submit(admitting, job).ifPresent(accepted -> add(accepted, job)));
    attempts.sort(Comparator.comparingLong(started -> started.attempt().startedAt()));
  }

  LiveState state() {
    return new LiveState(
        scenario.config(),
        jobs.size(),
        scenario.from(),
        nodes,
        jobs,
        tasks,
        attempts.stream()
            .map(started -> new LiveState.LiveAttempt(started.attempt(), null))
            .toList(),
        List.of(),
        scenario.background().pastUse(),
        List.of(),
        scenario.background().attestations(),
        scenario.background().spending());
  }

  /** What a listener would have heard of all this. */
  List<Event> events() {
    List<Event> events = new ArrayList<>();
    nodes.forEach(node -> events.add(new Event.NodeChanged(node)));
    jobs.forEach(live -> events.add(new Event.JobAccepted(live.job())));
    events.addAll(attempts);
    return events;
  }

  private void add(Job job, SimulatedJob simulated) {
    JobSpec spec = job.spec();
    Long startedAt =
        simulated.tasks().values().stream()
            .flatMap(task -> Stream.ofNullable(task.running()))
            .map(SimulatedTask.Running::since)
            .min(Comparator.naturalOrder())
            .orElse(null);
    // A gang of which nothing runs starts again whole.
    boolean keepsEnds = !Lifecycle.of(spec).stopsAsOne() || startedAt != null;
    int[] begun = begun(simulated);
    int succeeded = 0;
    List<Integer> failed = new ArrayList<>();
    for (int group = 0; group < begun.length; group++) {
      int first = spec.firstPosition(group);
      for (int position = first; position < first + begun[group]; position++) {
        int number = spec.taskAt(position);
        SimulatedTask task = simulated.task(number);
        if (task.ended() != null && keepsEnds) {
          if (task.ended() == Termination.SUCCEEDED) {
            succeeded++;
          } else {
            failed.add(position);
          }
        }
        if (task.ended() == null || Lifecycle.of(spec).stopsAsOne()) {
          add(job, number, task);
        }
      }
    }
    jobs.add(
        new LiveState.LiveJob(
            job,
            new JobProgress(
                job.id(),
                startedAt == null ? JobState.WAITING : JobState.RUNNING,
                null,
                null,
                failed.isEmpty() ? null : JobCause.of("a task had failed when the scenario began"),
                Arrays.stream(begun).boxed().toList(),
                succeeded,
                failed.size(),
                new TreeMap<>(),
                startedAt,
                0,
                WaitTotals.NONE,
                scenario.from(),
                spec.options().notBefore() == null ? job.submittedAt() : null,
                null,
                List.of(),
                Unsuccessful.ofFailed(failed))));
  }

  /** For each group, its tasks up to the last that has begun. A gang's begin together. */
  private static int[] begun(SimulatedJob job) {
    JobSpec spec = job.spec();
    if (Lifecycle.of(spec).stopsAsOne()
        && job.tasks().values().stream().anyMatch(SimulatedTask::hasBegun)) {
      return spec.groups().stream().mapToInt(GroupSpec::count).toArray();
    }
    int[] begun = new int[spec.groups().size()];
    job.tasks()
        .forEach(
            (number, task) -> {
              if (task.hasBegun()) {
                int group = spec.groupIndex(number);
                begun[group] = spec.positionOf(number) - spec.firstPosition(group) + 1;
              }
            });
    return begun;
  }

  private void add(Job job, int number, SimulatedTask task) {
    SimulatedTask.Running running = task.running();
    tasks.add(
        new TaskProgress(job.id(), number, running == null ? 0 : 1, task.failures(), 0, 0, 0));
    if (running != null) {
      attempts.add(
          new Event.AttemptStarted(
              job,
              new Attempt(
                  new AttemptId(job.id(), number, 1, 0),
                  running.node(),
                  Objects.requireNonNullElse(running.holds(), job.spec().group(number).resources()),
                  running.devices(),
                  running.since())));
    }
  }
}
