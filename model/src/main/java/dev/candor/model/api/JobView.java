package dev.candor.model.api;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobState;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job.
 *
 * @param message why it failed or was cancelled
 * @param scratch whether tasks with no workdir run in scratch folders
 * @param inheritEnv whether tasks with no image get the submitter's variables
 * @param output the pattern of its tasks' files; null for all but the owner and admins
 * @param options every one that has a value, as a job file spells it
 * @param dependencies those of all five keys, with their tasks and delays
 * @param terminations its ended attempts, counted by cause
 * @param warnings in the answer to a submit or a change, why it can never start as things stand; in
 *     that for one job, that its GPUs lie idle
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
    List<String> afterAny,
    List<String> afterFailure,
    List<String> afterStart,
    List<String> afterEach,
    List<Dependency> dependencies,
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

  private static final List<String> TERMS =
      List.of(
          "indexes",
          "only",
          "max_parallel",
          "max_failures",
          "ramp",
          "not_before",
          "one_per_node",
          "exclusive",
          "avoid_nodes",
          "only_nodes",
          "launcher",
          "once",
          "any_dependency");

  /** An earlier server gives no {@code options}, and of the dependencies only {@code after}. */
  public JobView {
    options = Objects.requireNonNullElse(options, Map.of());
    afterAny = Objects.requireNonNullElse(afterAny, List.of());
    afterFailure = Objects.requireNonNullElse(afterFailure, List.of());
    afterStart = Objects.requireNonNullElse(afterStart, List.of());
    afterEach = Objects.requireNonNullElse(afterEach, List.of());
    if (dependencies == null) {
      dependencies =
          Objects.requireNonNullElse(after, List.<String>of()).stream()
              .map(other -> Dependency.on(Dependency.Condition.SUCCESS, other))
              .toList();
    }
  }

  /**
   * In words, those of its options that bear on which tasks run, when and where, if it has them.
   */
  public Map<String, String> terms() {
    Map<String, String> terms = new LinkedHashMap<>();
    for (String key : TERMS) {
      switch (options.get(key)) {
        case null -> {}
        case Boolean set when !set -> {}
        case List<?> names ->
            terms.put(key, names.stream().map(Object::toString).collect(Collectors.joining(", ")));
        case Object value -> terms.put(key, value.toString());
      }
    }
    if (options.get("topology") instanceof Map<?, ?> topology) {
      terms.put(
          "topology",
          topology.containsKey("within")
              ? "within one " + topology.get("within")
              : "waits up to %s for one %s"
                  .formatted(topology.get("wait"), topology.get("prefer")));
    }
    if (options.get("warn") instanceof Map<?, ?> warn) {
      terms.put(
          "warn",
          "SIG%s, %s before its time limit".formatted(warn.get("signal"), warn.get("before")));
    }
    return terms;
  }

  /** The numbers of its tasks. */
  public TaskList taskNumbers() {
    Object listed = options.getOrDefault("only", options.get("indexes"));
    return listed == null ? TaskList.ofCount(tasks.total()) : TaskList.parse(listed.toString());
  }

  /** The group of the task with this number. */
  public Group groupOf(int task) {
    Object indexes = options.get("indexes");
    int place = indexes == null ? task : TaskList.parse(indexes.toString()).countBelow(task);
    for (Group group : groups) {
      place -= group.count();
      if (place < 0) {
        return group;
      }
    }
    return groups.getLast();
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
