package dev.candor.model.api;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A job.
 *
 * @param message why it failed or was cancelled
 * @param scratch whether tasks with no workdir run in scratch folders
 * @param inheritEnv whether tasks with no image get the submitter's variables
 * @param output the pattern of its tasks' files; null for all but the owner and admins
 * @param options every one that has a value, as a job file spells it
 * @param terminations its ended attempts, counted by cause
 * @param warnings in the answer to a submit or a change, why it can never start as things stand
 */
public record JobView(
    String id,
    String name,
    String user,
    String queue,
    JobState state,
    @Nullable String message,
    int priority,
    boolean gang,
    boolean service,
    OnDisconnect onDisconnect,
    boolean scratch,
    boolean inheritEnv,
    @Nullable String output,
    Map<String, Object> options,
    List<String> after,
    SortedMap<String, String> labels,
    List<Group> groups,
    TaskCounts tasks,
    @Nullable Waiting waiting,
    Map<WaitReason, Double> waitedSeconds,
    Map<Termination, Long> terminations,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    List<String> warnings) {

  /** An earlier server gives no {@code options}. */
  public JobView {
    options = Objects.requireNonNullElse(options, Map.of());
  }

  /** Why it waits now. */
  public record Waiting(
      WaitReason reason, String message, Instant since, @Nullable String forJob) {}

  /**
   * A group of tasks. Its folder, command and environment are null for all but the owner and
   * admins, and in a list its environment always is.
   */
  public record Group(
      String name,
      int count,
      Resources resources,
      SortedMap<String, String> nodeSelector,
      @Nullable Double timeLimitSeconds,
      int retries,
      @Nullable String image,
      @Nullable String workdir,
      @Nullable List<String> command,
      @Nullable SortedMap<String, String> env) {}
}
