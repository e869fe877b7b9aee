package dev.candor.model.history;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job as it was last asked for, and all that became of it, outside the period too.
 *
 * @param queue the leaf that it went to
 * @param askedQueue null if it left the choice to the placement rules
 * @param after those of its dependencies that must succeed
 * @param options as a job file spells them
 * @param waitedSeconds its whole wait by reason; empty until it has ended
 * @param actions in order of time
 * @param attempts in order of their starts
 */
public record PastJob(
    String id,
    String name,
    String user,
    String queue,
    @Nullable String askedQueue,
    int priority,
    boolean gang,
    boolean service,
    @Nullable Integer maxParallel,
    List<String> after,
    List<Dependency> dependencies,
    double retryDelaySeconds,
    double graceSeconds,
    Map<String, Object> options,
    SortedMap<String, String> labels,
    List<Group> groups,
    Instant submittedAt,
    JobState state,
    @Nullable Instant endedAt,
    Map<WaitReason, Double> waitedSeconds,
    List<JobAction> actions,
    List<PastAttempt> attempts) {
  /** The history that an earlier version saved has no {@code options} or {@code dependencies}. */
  public PastJob {
    if (dependencies == null) {
      dependencies =
          after.stream().map(other -> Dependency.on(Dependency.Condition.SUCCESS, other)).toList();
    }
    if (options == null) {
      options =
          JobOptions.of(
                  Map.of(
                      "gang",
                      gang,
                      "service",
                      service,
                      "priority",
                      priority,
                      "retry_delay",
                      Duration.ofMillis(Math.round(retryDelaySeconds * 1_000)),
                      "grace",
                      Duration.ofMillis(Math.round(graceSeconds * 1_000))))
              .with("max_parallel", maxParallel)
              .asWritten();
    }
  }

  /**
   * A group as it was asked for, before its queue's quantum and default time limit.
   *
   * @param appliedTimeLimitSeconds the limit that its tasks ran under
   */
  public record Group(
      String name,
      int count,
      Resources resources,
      SortedMap<String, String> nodeSelector,
      @Nullable Double timeLimitSeconds,
      @Nullable Double appliedTimeLimitSeconds,
      int retries,
      @Nullable String image) {}

  /** Leaves out all that only the job's owner may read. */
  public static PastJob of(
      Job job,
      JobState state,
      @Nullable Long endedAt,
      WaitTotals waited,
      List<JobAction> actions,
      List<PastAttempt> attempts) {
    JobSpec asked = Objects.requireNonNullElse(job.asked(), job.spec());
    return new PastJob(
        Long.toString(job.id()),
        asked.name(),
        job.user(),
        job.queue(),
        asked.queue(),
        asked.options().priority(),
        asked.options().gang(),
        asked.options().service(),
        asked.options().maxParallel(),
        Dependency.byKey(job.dependencies(), Dependency::job).getOrDefault("after", List.of()),
        job.dependencies(),
        Durations.seconds(asked.options().retryDelay().toMillis()),
        Durations.seconds(asked.options().grace().toMillis()),
        asked.options().forOthers().asWritten(),
        asked.labels(),
        IntStream.range(0, asked.groups().size())
            .filter(index -> asked.groups().get(index).count() > 0)
            .mapToObj(index -> group(asked.groups().get(index), job.spec().groups().get(index)))
            .toList(),
        Instant.ofEpochMilli(job.submittedAt()),
        state,
        endedAt == null ? null : Instant.ofEpochMilli(endedAt),
        waited.seconds(),
        actions,
        attempts);
  }

  private static Group group(GroupSpec asked, GroupSpec applied) {
    return new Group(
        asked.name(),
        asked.count(),
        asked.resources(),
        asked.nodeSelector(),
        seconds(asked.timeLimit()),
        seconds(applied.timeLimit()),
        asked.retries(),
        asked.image());
  }

  private static @Nullable Double seconds(@Nullable Duration duration) {
    return duration == null ? null : Durations.seconds(duration.toMillis());
  }
}
