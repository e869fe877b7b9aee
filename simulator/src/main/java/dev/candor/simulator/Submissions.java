package dev.candor.simulator;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.TaskList;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.report.RealNames;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Submits a scenario's jobs, and knows each by its name and by the id that it was given. */
final class Submissions {
  private final boolean skipRefused;
  private final RealNames names;
  private final Map<String, Long> ids = new HashMap<>();
  private final Map<Long, SimulatedJob> live = new LinkedHashMap<>();
  private final Map<Long, EndedJob> ended = new HashMap<>();

  /** By name, for the jobs that others depend on. */
  private final Map<String, BitSet> successes = new HashMap<>();

  private final List<Report.Refused> refused = new ArrayList<>();

  Submissions(Scenario scenario) {
    this.skipRefused = scenario.skipRefused();
    this.names = new RealNames(scenario.background().realNames());
    scenario
        .jobs()
        .forEach(
            job -> job.spec().after().forEach(other -> successes.put(other.job(), new BitSet())));
  }

  /** Empty if the job was refused and skipped. */
  Optional<Job> submit(Scheduler scheduler, SimulatedJob job) {
    String name = job.spec().name();
    List<Dependency> after = new ArrayList<>();
    for (Dependency dependency : job.spec().after()) {
      Long id = ids.get(dependency.job());
      if (id == null) {
        return refuse(job, "it depends on job " + dependency.job() + ", which was refused");
      }
      after.add(dependency.withJob(id.toString()));
    }
    try {
      Job accepted =
          scheduler
              .submitSimulated(
                  List.of(job.spec().withNameAndAfter(name, after)),
                  new Submitter(job.user(), false, null),
                  ended,
                  job.at())
              .getFirst();
      ids.put(name, accepted.id());
      names.add(accepted);
      live.put(accepted.id(), job);
      return Optional.of(accepted);
    } catch (Refusal refusal) {
      return refuse(job, names.restore(refusal.explanation()));
    }
  }

  private Optional<Job> refuse(SimulatedJob job, String cause) {
    if (!skipRefused) {
      throw new InvalidInput(job.line(), cause);
    }
    refused.add(new Report.Refused(job.spec().name(), names.of(job.spec().name()), cause));
    return Optional.empty();
  }

  Optional<Long> id(String name) {
    return Optional.ofNullable(ids.get(name));
  }

  SimulatedJob live(long id) {
    return requireNonNull(live.get(id));
  }

  Stream<Long> liveIds() {
    return live.keySet().stream();
  }

  void ended(JobStatus status) {
    live.remove(status.job().id());
    BitSet tasks = successes.get(status.job().spec().name());
    if (tasks != null) {
      ended.put(status.job().id(), EndedJob.of(status, () -> TaskList.of(tasks.stream())));
    }
  }

  void succeeded(Job job, int task) {
    BitSet tasks = successes.get(job.spec().name());
    if (tasks != null) {
      tasks.set(task);
    }
  }

  RealNames names() {
    return names;
  }

  List<Report.Refused> refused() {
    return List.copyOf(refused);
  }
}
