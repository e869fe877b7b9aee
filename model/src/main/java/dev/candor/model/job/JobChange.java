package dev.candor.model.job;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * New values for some fields of a job. Null leaves a field as it is.
 *
 * @param group the group that the request, time limit and selector are for; null means every one
 * @param resources only the resources that it names change, and 0 drops one
 * @param nodeSelector replaces the selector whole
 */
public record JobChange(
    @Nullable String queue,
    @Nullable Integer priority,
    @Nullable Integer maxParallel,
    @Nullable String group,
    @Nullable Resources resources,
    @Nullable Duration timeLimit,
    @Nullable SortedMap<String, String> nodeSelector) {

  private static final List<String> KEYS =
      List.of(
          "queue", "priority", "max_parallel", "group", "resources", "time_limit", "node_selector");

  /**
   * Reads the fields as a job file spells them.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static JobChange parse(String text) {
    return read(Document.parse(text));
  }

  public static JobChange read(Value root) {
    Fields fields = new Fields(root, KEYS);
    if (KEYS.stream().noneMatch(key -> !key.equals("group") && fields.get(key).isPresent())) {
      throw root.invalid("there is nothing to change; give any of " + Words.list(KEYS));
    }
    return new JobChange(
        fields.get("queue").map(queue -> queue.as(Names::path)).orElse(null),
        fields.get("priority").map(Value::priority).orElse(null),
        fields.get("max_parallel").map(value -> value.integer(1, JobReader.MAX_TASKS)).orElse(null),
        fields.get("group").map(Value::text).orElse(null),
        fields.get("resources").map(Value::resources).orElse(null),
        fields.get("time_limit").map(Value::positiveDuration).orElse(null),
        fields.get("node_selector").map(Value::labels).orElse(null));
  }

  /** Whether it leaves alone what a running task has been given: its queue, room and node. */
  public boolean suitsRunningTasks() {
    return queue == null && resources == null && nodeSelector == null;
  }

  /**
   * The changed job, which is in {@code presentQueue} unless this says otherwise.
   *
   * @throws IllegalArgumentException with a message for the user, if no job file could say it
   */
  public JobSpec applyTo(JobSpec spec, String presentQueue) {
    List<String> names = spec.groups().stream().map(GroupSpec::name).toList();
    if (group != null && !names.contains(group)) {
      throw new IllegalArgumentException(
          "group: "
              + (names.contains("")
                  ? "the job has no groups"
                  : "none is named " + Words.quote(group) + "; " + Words.suggest(group, names)));
    }
    if (spec.options().gang() && maxParallel != null && maxParallel < spec.taskCount()) {
      throw new IllegalArgumentException(
          "max_parallel: a gang runs all of its %s tasks at once".formatted(spec.taskCount()));
    }
    JobOptions options =
        priority == null ? spec.options() : spec.options().with("priority", priority);
    return new JobSpec(
        spec.name(),
        Objects.requireNonNullElse(queue, presentQueue),
        spec.groups().stream()
            .map(each -> group == null || group.equals(each.name()) ? applyTo(each) : each)
            .toList(),
        spec.after(),
        spec.labels(),
        maxParallel == null ? options : options.with("max_parallel", maxParallel),
        null);
  }

  private GroupSpec applyTo(GroupSpec old) {
    return new GroupSpec(
        old.name(),
        old.command(),
        old.count(),
        resources == null
            ? old.resources()
            : old.resources().overriddenBy(resources).checkedRequest(),
        Objects.requireNonNullElse(nodeSelector, old.nodeSelector()),
        old.env(),
        old.workdir(),
        timeLimit != null ? timeLimit : old.timeLimit(),
        old.retries(),
        old.image());
  }
}
