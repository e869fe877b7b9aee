package dev.candor.store.rows;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.Unsuccessful;
import dev.candor.store.sql.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What stands in for a job whose JSON cannot be read. It is made of the plain columns alone. */
public final class DamagedRows {
  private DamagedRows() {}

  static Job job(ResultSet row, int tasks) throws SQLException {
    GroupSpec group =
        new GroupSpec(
            "",
            List.of("false"),
            tasks,
            Resources.of(Map.of(Resources.CPU, Resources.WHOLE)),
            new TreeMap<>(),
            new TreeMap<>(),
            null,
            null,
            0,
            null);
    return new Job(
        row.getLong("id"),
        new Submitter(row.getString("user_name"), false, null),
        row.getString("queue"),
        row.getLong("submitted_at"),
        new JobSpec(
            "damaged", null, List.of(group), List.of(), new TreeMap<>(), JobOptions.DEFAULT, null),
        null,
        List.of());
  }

  /** It has a task for each that runs, or else one that waits. */
  public static LiveState.LiveJob live(ResultSet row, List<LiveState.LiveAttempt> attempts)
      throws SQLException {
    long id = row.getLong("id");
    int begun =
        attempts.stream()
            .map(live -> live.attempt().id())
            .filter(attempt -> attempt.job() == id)
            .mapToInt(attempt -> attempt.task() + 1)
            .max()
            .orElse(0);
    long since = row.getLong("waiting_since");
    return new LiveState.LiveJob(
        job(row, Math.max(1, begun)),
        new JobProgress(
            id,
            begun > 0 ? JobState.RUNNING : JobState.WAITING,
            null,
            null,
            null,
            List.of(begun),
            0,
            0,
            new TreeMap<>(),
            null,
            row.getLong("clock"),
            Columns.readIfSound(row, "waited", WaitTotals.class).orElse(WaitTotals.NONE),
            since,
            null,
            null,
            List.of(),
            Unsuccessful.NONE));
  }

  /** The row's own, if that is sound. */
  public static EndingRow ending(ResultSet row) throws SQLException {
    return Columns.readIfSound(row, "ending", EndingRow.class)
        .orElseGet(
            () ->
                new EndingRow(
                    new TaskCounts(0, 0, 0, 0, 0),
                    WaitTotals.NONE,
                    new TreeMap<>(),
                    null,
                    "the stored record of its end is damaged",
                    null,
                    null));
  }
}
