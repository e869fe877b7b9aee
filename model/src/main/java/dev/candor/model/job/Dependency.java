package dev.candor.model.job;

import dev.candor.model.text.Coded;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What must become of another job first.
 *
 * @param job its id, or its name in the same file
 */
public record Dependency(Condition condition, String job) {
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
  }

  public static Dependency onSuccessOf(String job) {
    return new Dependency(Condition.SUCCESS, job);
  }

  public Dependency withJob(String other) {
    return new Dependency(condition, other);
  }

  /** The jobs under each key that has any, as a job file gives them. */
  public static Map<String, List<String>> asWritten(List<Dependency> all) {
    return all.stream()
        .collect(
            Collectors.groupingBy(
                each -> each.condition().key(),
                TreeMap::new,
                Collectors.mapping(Dependency::job, Collectors.toList())));
  }
}
