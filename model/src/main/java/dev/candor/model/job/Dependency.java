package dev.candor.model.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What must become of another job first.
 *
 * @param job its id, or its name in the same file
 * @param task null for the whole job
 * @param delaySeconds how long after the other's start it is met
 */
public record Dependency(
    Condition condition,
    String job,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer task,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double delaySeconds) {
  /** Each has a key of its own in a job file. */
  public enum Condition implements Coded {
    SUCCESS("after"),
    END("after_any"),
    FAILURE("after_failure"),
    START("after_start"),
    /** Each task waits for the success of the other job's task with the same number. */
    EACH("after_each");

    public static final List<String> KEYS = Arrays.stream(values()).map(Condition::key).toList();

    private final String key;

    Condition(String key) {
      this.key = key;
    }

    public String key() {
      return key;
    }

    /** Whether a task that has ended meets it. One that was cancelled counts as failed. */
    public boolean admitsTask(boolean succeeded) {
      return switch (this) {
        case SUCCESS, EACH -> succeeded;
        case FAILURE -> !succeeded;
        case START, END -> true;
      };
    }
  }

  /** On the whole job, with no delay. */
  public static Dependency on(Condition condition, String job) {
    return new Dependency(condition, job, null, null);
  }

  /** A job, or a mapping with a job and either a task or a delay. */
  static Dependency read(Condition condition, Value item) {
    if (!(item instanceof Value.Mapping)) {
      return on(condition, item.as(Names::title));
    }
    Fields fields = new Fields(item, List.of("job", "task", "delay"));
    Integer task =
        fields.get("task").map(value -> value.integer(0, JobReader.MAX_TASKS - 1)).orElse(null);
    long delay = fields.get("delay").map(Value::duration).orElse(Duration.ZERO).toMillis();
    if (task != null && condition == Condition.EACH) {
      throw fields
          .place("task")
          .invalid(
              "cannot be given under after_each, where each task follows the one with the same number");
    }
    if (delay > 0 && (task != null || condition != Condition.START)) {
      throw fields
          .place("delay")
          .invalid("can be given only under after_start, and for a whole job");
    }
    return new Dependency(
        condition,
        fields.require("job").as(Names::title),
        task,
        delay == 0 ? null : Durations.seconds(delay));
  }

  public Dependency withJob(String other) {
    return new Dependency(condition, other, task, delaySeconds);
  }

  public long delayMillis() {
    return delaySeconds == null ? 0 : Math.round(delaySeconds * 1_000);
  }

  /** "41", "41 (task 7)" or "41 (plus 10m)". */
  public String words() {
    return task != null
        ? "%s (task %s)".formatted(job, task)
        : delaySeconds != null
            ? "%s (plus %s)".formatted(job, Durations.exact(delayMillis()))
            : job;
  }

  private Object asWritten() {
    if (task == null && delaySeconds == null) {
      return job;
    }
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("job", job));
    fields.putAll(
        task != null ? Map.of("task", task) : Map.of("delay", Durations.exact(delayMillis())));
    return fields;
  }

  /** What a job file gives under each key that has any. */
  public static Map<String, List<Object>> asWritten(List<Dependency> all) {
    return byKey(all, Dependency::asWritten);
  }

  /** In the order of the conditions. */
  public static <T> Map<String, List<T>> byKey(List<Dependency> all, Function<Dependency, T> form) {
    return all.stream()
        .sorted(Comparator.comparing(Dependency::condition))
        .collect(
            Collectors.groupingBy(
                each -> each.condition().key(),
                LinkedHashMap::new,
                Collectors.mapping(form, Collectors.toList())));
  }
}
