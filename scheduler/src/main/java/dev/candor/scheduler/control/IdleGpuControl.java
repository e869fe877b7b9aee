package dev.candor.scheduler.control;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.IdleGpus;
import dev.candor.model.event.Event;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Warns of, and then stops, the tasks whose GPUs stay idle in a queue that minds. */
public final class IdleGpuControl {
  private final Cluster cluster;
  private final JobControl jobs;

  IdleGpuControl(Cluster cluster, JobControl jobs) {
    this.cluster = cluster;
    this.jobs = jobs;
  }

  /** Only a node's fresh word stops a task, never the mere passing of time. */
  public void reported(ActiveAttempt attempt, long idleMillis) {
    IdleGpus rule = attempt.job().leaf().terms().idleGpus();
    // A task that takes a whole node holds GPUs that it never asked for.
    if (rule == null
        || idleMillis < rule.warnAfter().toMillis()
        || attempt.task().spec().resources().get(Resources.GPU) == 0) {
      attempt.setIdleness(null);
      return;
    }
    long now = cluster.now();
    ActiveAttempt.Idleness before = attempt.idleness();
    boolean first = before == null && warned(attempt.job()).findAny().isEmpty();
    ActiveAttempt.Idleness idleness =
        new ActiveAttempt.Idleness(now - idleMillis, before == null ? now : before.warnedAt());
    attempt.setIdleness(idleness);
    if (first) {
      warning(attempt.job(), now)
          .ifPresent(text -> cluster.emit(new Event.GpusIdle(attempt.job().job(), text)));
    }
    if (now >= stopsAt(rule, idleness)) {
      jobs.stop(
          attempt,
          new Stop(
              Termination.GPU_IDLE,
              "its GPUs were idle for %s, and queue %s allows at most %s"
                  .formatted(
                      Durations.format(idleMillis),
                      attempt.job().leaf().path(),
                      Durations.format(requireNonNull(rule.stopAfter()).toMillis())),
              null));
    }
  }

  /** A late warning, as after a restart or a new rule, still gives the whole notice. */
  private static long stopsAt(IdleGpus rule, ActiveAttempt.Idleness idleness) {
    Duration stopAfter = rule.stopAfter();
    return stopAfter == null
        ? ActiveAttempt.NEVER
        : Math.max(
            idleness.since() + stopAfter.toMillis(),
            idleness.warnedAt() + stopAfter.minus(rule.warnAfter()).toMillis());
  }

  private static Stream<ActiveAttempt> warned(ActiveJob job) {
    return job.tasks().attempts().stream()
        .filter(attempt -> attempt.idleness() != null && attempt.stop() == null);
  }

  /** Of the task that was warned first. */
  public static Optional<String> warning(ActiveJob job, long now) {
    IdleGpus rule = job.leaf().terms().idleGpus();
    if (rule == null) {
      return Optional.empty();
    }
    return warned(job)
        .min(Comparator.comparingLong(attempt -> requireNonNull(attempt.idleness()).warnedAt()))
        .map(
            attempt -> {
              ActiveAttempt.Idleness idleness = requireNonNull(attempt.idleness());
              long stopsAt = stopsAt(rule, idleness);
              return "the GPUs of task %s have been idle for %s%s"
                  .formatted(
                      attempt.task().index(),
                      Durations.format(now - idleness.since()),
                      stopsAt == ActiveAttempt.NEVER
                          ? ""
                          : "; unless it uses them, queue %s stops it in %s"
                              .formatted(
                                  job.leaf().path(), Durations.format(Math.max(0, stopsAt - now))));
            });
  }
}
