package dev.candor.store.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.PassedOver;
import dev.candor.model.state.Unsuccessful;
import dev.candor.model.task.TaskList;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.ParseCache;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Jobs into rows and back. What tends to differ between jobs is stored apart from what tends to
 * recur, so that {@link ParseCache} has little to parse.
 */
public final class JobRows {
  public static final String COLUMNS = "id, user_name, queue, submitted_at, name, definition";

  private record Rest(
      JobState state,
      @Nullable String heldBy,
      @Nullable String cancellation,
      @Nullable String failure,
      List<Integer> nextTasks,
      int succeeded,
      int failed,
      SortedMap<Termination, Long> terminations,
      @Nullable Long startedAt,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<PassedOver> passedOver,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Termination failedAs,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long failedByJob,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Termination cancelledAs,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) int cancelled,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long freeAt) {}

  private final ParseCache parts;
  private final Definitions definitions;

  public JobRows(ParseCache parts) {
    this.parts = parts;
    this.definitions = new Definitions(parts);
  }

  /** All of it that has no column of its own. */
  public static String rest(JobProgress of) {
    // A job that a dependency dooms ends at once, so a live one's cancellation names no other job
    // than its failure does.
    JobCause cancellation = of.cancellation();
    JobCause failure = of.failure();
    return Columns.json(
        new Rest(
            of.state(),
            of.heldBy(),
            cancellation == null ? null : cancellation.message(),
            failure == null ? null : failure.message(),
            of.nextTasks(),
            of.succeeded(),
            of.failed(),
            of.terminations(),
            of.startedAt(),
            of.passedOver(),
            failure == null ? null : failure.termination(),
            failure == null ? null : failure.byJob(),
            cancellation == null ? null : cancellation.termination(),
            of.unsuccessful().cancelled(),
            of.freeAt()));
  }

  /** With a stand-in for one that is damaged, so that no list or report fails for it. */
  public Job job(ResultSet row) throws SQLException {
    try {
      return intact(row);
    } catch (RuntimeException damaged) {
      return DamagedRows.job(row, 1);
    }
  }

  /** Throws some {@link RuntimeException} if the row is damaged. */
  public Job intact(ResultSet row) throws SQLException {
    String name = parts.read(row.getString("name"), String.class);
    Definitions.Definition definition =
        parts.get(
            row.getString("definition"),
            Definitions.Definition.class,
            text -> definitions.read(text, name));
    JobSpec asked = definition.asked();
    return new Job(
        row.getLong("id"),
        definition.submitter(),
        parts.name(row.getString("queue")),
        row.getLong("submitted_at"),
        named(definition.spec(), name),
        asked == null ? null : named(asked, name),
        definition.after());
  }

  public JobProgress progress(ResultSet row, Map<Integer, TaskList> unsuccessful)
      throws SQLException {
    Rest rest = parts.read(row.getString("progress"), Rest.class);
    return new JobProgress(
        row.getLong("job"),
        requireNonNull(rest.state()),
        rest.heldBy(),
        rest.cancellation() == null
            ? null
            : new JobCause(
                rest.cancellation(),
                rest.cancelledAs(),
                rest.cancelledAs() == null ? null : rest.failedByJob()),
        rest.failure() == null
            ? null
            : new JobCause(rest.failure(), rest.failedAs(), rest.failedByJob()),
        requireNonNull(rest.nextTasks()),
        rest.succeeded(),
        rest.failed(),
        requireNonNull(rest.terminations()),
        rest.startedAt(),
        row.getLong("clock"),
        parts.read(row.getString("waited"), WaitTotals.class),
        row.getLong("waiting_since"),
        Columns.longIfSet(row, "ready_since"),
        rest.freeAt(),
        Objects.requireNonNullElse(rest.passedOver(), List.of()),
        unsuccessful.isEmpty()
            ? Unsuccessful.NONE
            : new Unsuccessful(rest.cancelled(), unsuccessful));
  }

  private static JobSpec named(JobSpec spec, String name) {
    return spec.name().equals(name) ? spec : spec.withNameAndAfter(name, spec.after());
  }
}
