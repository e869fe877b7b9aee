package dev.candor.simulator.scenario;

import dev.candor.model.attempt.Termination;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobSpec;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.Lifecycle;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads the {@code tasks} of a scenario's job.
 *
 * @param nodeName checks that a node is known
 */
record TaskReader(JobSpec spec, long arrival, long from, Function<Value, String> nodeName) {
  private static final int LAST_DEVICE = 1_023;

  SortedMap<Integer, SimulatedTask> read(Fields job) {
    SortedMap<Integer, SimulatedTask> tasks = new TreeMap<>();
    for (Value member : job.members("tasks")) {
      int number =
          new Value.Scalar("tasks", member.line(), member.key()).integer(0, TaskList.HIGHEST);
      if (!spec.tasks().contains(number)) {
        throw member.invalid("the job has only " + spec.tasks().words());
      }
      if (tasks.put(number, task(member)) != null) {
        throw member.invalid("is given twice");
      }
    }
    if (tasks.values().stream().filter(task -> task.ended() != null).count() == spec.taskCount()) {
      throw job.place("tasks").invalid("all have ended, so leave the job out");
    }
    return tasks;
  }

  private SimulatedTask task(Value value) {
    Fields fields = new Fields(value, List.of("runs", "ended", "failures", "running"));
    SimulatedTask task =
        new SimulatedTask(
            fields.items("runs").stream().map(TaskReader::run).toList(),
            fields.get("ended").map(TaskReader::end).orElse(null),
            fields.get("failures").map(count -> count.integer(0, Integer.MAX_VALUE)).orElse(0),
            fields.get("running").map(this::running).orElse(null));
    if (task.hasBegun() && arrival >= from) {
      throw value.invalid(
          "a task can have begun only if its job arrives before the scenario's \"from\"");
    }
    if (task.hasBegun()
        && spec.after().stream()
            .anyMatch(other -> other.condition() != Dependency.Condition.EACH)) {
      throw value.invalid(
          "no task has begun in a job that still waits for others; leave out its \"after\"");
    }
    if (task.ended() == Termination.REQUEUED
        || (!task.runs().isEmpty() && task.runs().getLast().ends() == Termination.REQUEUED)) {
      throw value.invalid("a task that is requeued runs again, so give it a further run");
    }
    if (task.ended() != null && (task.running() != null || Lifecycle.of(spec).isEndless())) {
      throw fields
          .place("ended")
          .invalid("a task that runs, or belongs to a service, has not ended");
    }
    return task;
  }

  private static SimulatedTask.Run run(Value value) {
    Fields run = new Fields(value, List.of("runs_for", "ends", "lingers", "checkpoints"));
    return new SimulatedTask.Run(
        ScenarioFile.millis(run, "runs_for", Scenario.NEVER),
        run.get("ends").map(TaskReader::end).orElse(Termination.SUCCEEDED),
        ScenarioFile.millis(run, "lingers", 0),
        run.items("checkpoints").stream().map(at -> at.duration().toMillis()).sorted().toList());
  }

  private static Termination end(Value value) {
    Termination termination = value.choice(Termination.class);
    if (!SimulatedTask.Run.canEndAs(termination)) {
      throw value.invalid(
          "%s is not a way in which a task ends by itself; choose one of %s"
              .formatted(
                  termination.code(),
                  Words.list(
                      Arrays.stream(Termination.values())
                          .filter(SimulatedTask.Run::canEndAs)
                          .map(Termination::code)
                          .toList())));
    }
    return termination;
  }

  private SimulatedTask.Running running(Value value) {
    Fields running = new Fields(value, List.of("node", "since", "holds", "devices"));
    long since = running.require("since").duration().toMillis();
    if (since < arrival || since > from) {
      throw running
          .place("since")
          .invalid("must lie between the job's \"at\" and the scenario's \"from\"");
    }
    return new SimulatedTask.Running(
        nodeName.apply(running.require("node")),
        since,
        running.get("holds").map(holds -> holds.resources().withoutZeros()).orElse(null),
        running.items("devices").stream()
            .map(device -> device.integer(0, LAST_DEVICE))
            .distinct()
            .toList());
  }
}
