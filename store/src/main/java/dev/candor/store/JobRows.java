package dev.candor.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.PassedOver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Jobs into rows and back. What tends to differ between jobs is stored apart from what tends to
 * recur, so that {@link Parts} has little to parse.
 */
final class JobRows {
  static final String COLUMNS = "id, user_name, queue, submitted_at, name, definition";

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
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<PassedOver> passedOver) {}

  private final Parts parts;
  private final Definitions definitions;

  JobRows(Parts parts) {
    this.parts = parts;
    this.definitions = new Definitions(parts);
  }

  /** All of it that has no column of its own. */
  static String rest(JobProgress of) {
    return Columns.json(
        new Rest(
            of.state(),
            of.heldBy(),
            of.cancellation(),
            of.failure(),
            of.nextTasks(),
            of.succeeded(),
            of.failed(),
            of.terminations(),
            of.startedAt(),
            of.passedOver()));
  }

  /** With a stand-in for one that is damaged, so that no list or report fails for it. */
  Job job(ResultSet row) throws SQLException {
    try {
      return intact(row);
    } catch (RuntimeException damaged) {
      return Damaged.job(row, 1);
    }
  }

  /** Throws some {@link RuntimeException} if the row is damaged. */
  Job intact(ResultSet row) throws SQLException {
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

  JobProgress progress(ResultSet row) throws SQLException {
    Rest rest = parts.read(row.getString("progress"), Rest.class);
    return new JobProgress(
        row.getLong("job"),
        requireNonNull(rest.state()),
        rest.heldBy(),
        rest.cancellation(),
        rest.failure(),
        requireNonNull(rest.nextTasks()),
        rest.succeeded(),
        rest.failed(),
        requireNonNull(rest.terminations()),
        rest.startedAt(),
        row.getLong("clock"),
        parts.read(row.getString("waited"), WaitTotals.class),
        row.getLong("waiting_since"),
        Columns.longIfSet(row, "ready_since"),
        Objects.requireNonNullElse(rest.passedOver(), List.of()));
  }

  private static JobSpec named(JobSpec spec, String name) {
    return spec.name().equals(name) ? spec : spec.withNameAndAfter(name, spec.after());
  }
}
