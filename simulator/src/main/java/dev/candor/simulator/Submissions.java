package dev.candor.simulator;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.SimulatedJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Submits a scenario's jobs, and knows each by its name and by the id that it was given. */
final class Submissions {
  private final boolean skipRefused;
  private final Map<String, Long> ids = new HashMap<>();
  private final Map<Long, SimulatedJob> live = new LinkedHashMap<>();
  private final Map<Long, JobState> ended = new HashMap<>();
  private final List<Report.Refused> refused = new ArrayList<>();

  Submissions(boolean skipRefused) {
    this.skipRefused = skipRefused;
  }

  /** Empty if the job was refused and skipped. */
  Optional<Job> submit(Scheduler scheduler, SimulatedJob job) {
    String name = job.spec().name();
    List<String> after = new ArrayList<>();
    for (String dependency : job.spec().after()) {
      Long id = ids.get(dependency);
      if (id == null) {
        return refuse(job, "it depends on job " + dependency + ", which was refused");
      }
      after.add(id.toString());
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
      live.put(accepted.id(), job);
      return Optional.of(accepted);
    } catch (Refusal refusal) {
      return refuse(job, refusal.getMessage());
    }
  }

  private Optional<Job> refuse(SimulatedJob job, String cause) {
    if (!skipRefused) {
      throw new InvalidInput(job.line(), cause);
    }
    refused.add(new Report.Refused(job.spec().name(), cause));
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
    ended.put(status.job().id(), status.state());
  }

  List<Report.Refused> refused() {
    return List.copyOf(refused);
  }
}
