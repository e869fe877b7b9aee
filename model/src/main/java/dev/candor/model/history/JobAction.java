package dev.candor.model.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Something that a person did to a job after submitting it.
 *
 * @param tasks of a cancel, those that it was for; null for the whole job
 * @param before of an adjustment, the terms that it replaced
 */
public record JobAction(
    Instant at,
    Kind kind,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tasks,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Terms before) {
  /** One on the whole job. */
  public JobAction(Instant at, Kind kind) {
    this(at, kind, null, null);
  }

  /** The commands that change a job. */
  public enum Kind implements Coded {
    HOLD,
    RELEASE,
    CANCEL,
    UPDATE,
    /** An update while tasks ran. */
    ADJUST
  }

  /**
   * What may change while a job runs.
   *
   * @param timeLimitSeconds by group, for those that have one
   */
  public record Terms(
      int priority, @Nullable Integer maxParallel, Map<String, Double> timeLimitSeconds) {
    public static Terms of(JobSpec spec) {
      Map<String, Double> limits = new TreeMap<>();
      for (GroupSpec group : spec.groups()) {
        Duration limit = group.timeLimit();
        if (limit != null) {
          limits.put(group.name(), Durations.seconds(limit.toMillis()));
        }
      }
      return new Terms(spec.options().priority(), spec.options().maxParallel(), limits);
    }
  }
}
