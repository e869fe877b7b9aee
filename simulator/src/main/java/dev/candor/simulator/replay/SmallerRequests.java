package dev.candor.simulator.replay;

import dev.candor.model.history.History;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.waste.RightSize;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** For each job of a history that held more than it used, the requests that would have done. */
final class SmallerRequests {
  /** By job and then by group. */
  private final Map<String, List<Resources>> requests = new HashMap<>();

  SmallerRequests(History history) {
    // What takes whole nodes would hold no less.
    history.jobs().stream()
        .filter(job -> !JobOptions.of(job.options()).exclusive())
        .forEach(this::judge);
  }

  private void judge(PastJob job) {
    List<Resources> asked = job.groups().stream().map(PastJob.Group::resources).toList();
    List<Resources> used = new ArrayList<>(Collections.nCopies(asked.size(), Resources.NONE));
    JobSpec spec = RecordedJobs.layout(job);
    for (PastAttempt attempt : job.attempts()) {
      if (!attempt.used().isEmpty()) {
        int group = spec.groupIndex(attempt.task());
        used.set(group, RightSize.most(used.get(group), attempt.used()));
      }
    }
    List<Resources> enough =
        IntStream.range(0, asked.size())
            .mapToObj(group -> RightSize.enough(asked.get(group), used.get(group)))
            .toList();
    if (!enough.equals(asked)) {
      requests.put(job.id(), enough);
    }
  }

  boolean changes(PastJob job) {
    return requests.containsKey(job.id());
  }

  /** For the history's own scenario, where each job is named by its id. */
  Scenario applyTo(Scenario scenario) {
    return scenario.withJobs(scenario.jobs().stream().map(this::resize).toList());
  }

  private SimulatedJob resize(SimulatedJob job) {
    JobSpec spec = job.spec();
    List<Resources> enough = requests.get(spec.name());
    if (enough == null) {
      return job;
    }
    List<GroupSpec> groups =
        IntStream.range(0, enough.size())
            .mapToObj(
                at ->
                    spec.groups()
                        .get(at)
                        .withTerms(
                            enough.get(at).withoutZeros(), spec.groups().get(at).timeLimit()))
            .toList();
    SortedMap<Integer, SimulatedTask> tasks = new TreeMap<>(job.tasks());
    tasks.replaceAll(
        (number, task) ->
            resize(task, spec.group(number).resources(), enough.get(spec.groupIndex(number))));
    return new SimulatedJob(
        job.line(),
        job.at(),
        job.user(),
        spec.withGroups(groups),
        job.runsFor(),
        job.exitCode(),
        job.stopsAfter(),
        job.checkpointEvery(),
        tasks);
  }

  /** An attempt that runs when the period begins keeps what its queue added to the request. */
  private static SimulatedTask resize(SimulatedTask task, Resources asked, Resources enough) {
    SimulatedTask.Running running = task.running();
    if (running == null) {
      return task;
    }
    Resources held = Objects.requireNonNullElse(running.holds(), asked);
    Resources holds = RightSize.surplus(held, RightSize.surplus(asked, enough));
    List<Integer> devices =
        running.devices().stream()
            .limit(Math.ceilDiv(holds.get(Resources.GPU), Resources.WHOLE))
            .toList();
    return new SimulatedTask(
        task.runs(),
        task.ended(),
        task.failures(),
        new SimulatedTask.Running(running.node(), running.since(), holds, devices));
  }
}
