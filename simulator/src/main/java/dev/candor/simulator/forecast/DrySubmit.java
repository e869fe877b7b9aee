package dev.candor.simulator.forecast;

import dev.candor.model.api.DryRunView;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.explain.Reasons;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells when new jobs would start, and what they would stop. */
record DrySubmit(DryRun run) {
  DryRunView submit(List<JobSpec> specs, Submitter submitter, Map<Long, EndedJob> ended) {
    Projection projection = run.fresh().get();
    Map<Long, EndedJob> settled = new HashMap<>(ended);
    Set<Long> leftOut = leftOut(specs, ended);
    // These only get the jobs past admission, since nothing is played.
    TaskList all = TaskList.ofCount(TaskList.HIGHEST + 1);
    leftOut.forEach(
        id ->
            settled.put(
                id, new EndedJob(JobState.SUCCEEDED, run.at(), run.at(), all, TaskList.NONE)));
    List<Job> jobs = projection.scheduler().submit(specs, submitter, settled, run.at());
    if (!leftOut.isEmpty()) {
      return new DryRunView(
          jobs.stream().map(job -> unplayed(job, leftOut)).toList(), List.of(), List.of());
    }
    List<Long> ids = jobs.stream().map(Job::id).toList();
    Inspector first = projection.decide();
    Map<Long, Wait> waits = DryRun.waits(first, ids);
    List<String> notes =
        jobs.stream()
            .flatMap(
                job ->
                    first.warnings(job.id()).stream()
                        .map(warning -> job.spec().name() + ": " + warning))
            .toList();
    Projection.Halt halt = projection.play(ids, Long.MAX_VALUE).orElse(null);
    Set<Long> submitted = new HashSet<>(ids);
    Projection worst =
        run.byLimits(
            projection,
            scheduler -> scheduler.submit(specs, submitter, settled, run.at()),
            run.at(),
            ids);
    return new DryRunView(
        jobs.stream()
            .map(
                job ->
                    run.start(
                        null,
                        job,
                        waits.get(job.id()),
                        Forecast.of(projection, job.id(), halt, Adviser.NO_GUESS),
                        null))
            .toList(),
        run.stopped(
            worst,
            ordered ->
                Optional.ofNullable(ordered.stop().beneficiary())
                    .map(Beneficiary::job)
                    .filter(submitted::contains)
                    .isPresent()),
        notes);
  }

  /** The live jobs that these depend on, and that the snapshot lacks. */
  private Set<Long> leftOut(List<JobSpec> specs, Map<Long, EndedJob> ended) {
    if (run.snapshot().frozen().whole()) {
      return Set.of();
    }
    Set<Long> present = run.liveJobs().map(Job::id).collect(Collectors.toSet());
    return specs.stream()
        .flatMap(spec -> spec.after().stream())
        .map(Dependency::job)
        .filter(word -> word.matches("[1-9]\\d{0,17}"))
        .map(Long::valueOf)
        .filter(
            id ->
                id <= run.snapshot().frozen().state().lastJobId()
                    && !present.contains(id)
                    && !ended.containsKey(id))
        .collect(Collectors.toSet());
  }

  private DryRunView.Start unplayed(Job job, Set<Long> leftOut) {
    Wait wait =
        job.dependencies().stream()
            .filter(
                other ->
                    leftOut.contains(Long.valueOf(other.job()))
                        && !job.spec().options().anyDependency())
            .findFirst()
            .map(
                other ->
                    new Wait(
                        WaitReason.DEPENDENCY,
                        Reasons.dependency(
                            other.condition(), Message.job(Long.parseLong(other.job()))),
                        null,
                        run.at()))
            .orElse(null);
    return run.start(null, job, wait, Forecast.BACKLOG, null);
  }
}
