package dev.candor.model.api;

import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a submit, a drain or a configuration would do, played on a copy of the scheduler.
 *
 * @param jobs the submitted jobs, in the file's order; or else the waiting jobs whose start would
 *     move
 * @param stopped the running tasks that would be stopped
 * @param notes what else would follow, and where the answer is incomplete
 */
public record DryRunView(List<Start> jobs, List<Stopped> stopped, List<String> notes) {
  /** With these among its notes. */
  public DryRunView noting(List<String> more) {
    return new DryRunView(jobs, stopped, Stream.concat(more.stream(), notes.stream()).toList());
  }

  /**
   * When one job would next start a task.
   *
   * @param job null for one that is not submitted yet
   * @param reason what it would wait for at first; null if it starts at once
   * @param message that reason's, with its numbers
   * @param estimatedStart null if there is no forecast, for the cause in {@code forecastMessage}
   * @param otherwise its estimated start without the change, if it has one
   */
  public record Start(
      @Nullable String job,
      String name,
      String user,
      String queue,
      @Nullable WaitReason reason,
      @Nullable String message,
      @Nullable Instant estimatedStart,
      @Nullable Instant otherwise,
      @Nullable String forecastMessage) {}

  /**
   * The tasks of one job that would be stopped for one cause.
   *
   * @param at when the first would be
   * @param rule for a displacement
   */
  public record Stopped(
      String job,
      String name,
      String user,
      String queue,
      int tasks,
      Instant at,
      Termination termination,
      @Nullable PreemptionRule rule,
      ResourceSeconds lost) {}
}
