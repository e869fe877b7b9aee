package dev.candor.store.queries;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.store.PastRun;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.rows.JobRows;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.ParseCache;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads how attempts ended. */
public final class EndQueries {
  private static final int NAMED_NODES = 5;

  private record OnNode(
      Termination termination,
      String node,
      long attempts,
      long latestAt,
      String message,
      @Nullable String forJob) {}

  private record Run(Attempt attempt, Termination termination, long endedAt) {}

  private EndQueries() {}

  public static List<WhyView.Ending> endings(Handle handle, long job) {
    return handle
        .select("SELECT * FROM attempt_ends WHERE job = ? ORDER BY attempts DESC, node", job)
        .map((row, _) -> onNode(row))
        .collect(Collectors.groupingBy(OnNode::termination, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(EndQueries::ending)
        .toList();
  }

  private static OnNode onNode(ResultSet row) throws SQLException {
    return new OnNode(
        Columns.code(row, "termination", Termination.class),
        row.getString("node"),
        row.getLong("attempts"),
        row.getLong("latest_at"),
        Columns.read(row, "message", String.class),
        row.getString("for_job"));
  }

  private static WhyView.Ending ending(List<OnNode> nodes) {
    OnNode latest = Collections.max(nodes, Comparator.comparingLong(OnNode::latestAt));
    return new WhyView.Ending(
        latest.termination(),
        nodes.stream().mapToLong(OnNode::attempts).sum(),
        nodes.stream().limit(NAMED_NODES).map(OnNode::node).toList(),
        nodes.size(),
        latest.message(),
        latest.forJob());
  }

  public static void latest(Handle handle, int limit, Consumer<PastRun> reader) {
    List<Run> newestFirst =
        new Conditions()
            .and("ended_at IS NOT NULL")
            .select(
                handle, "SELECT * FROM attempts", "ORDER BY ended_at DESC, sequence DESC", limit)
            .map(
                (row, _) ->
                    new Run(
                        AttemptQueries.attempt(row),
                        Columns.code(row, "termination", Termination.class),
                        row.getLong("ended_at")))
            .list();
    JobRows rows = new JobRows(new ParseCache());
    // A part at a time, since definitions may be large.
    for (List<Run> runs : Conditions.parts(newestFirst.reversed())) {
      Map<Long, Job> jobs =
          new Conditions()
              .andIn("id", runs.stream().map(run -> run.attempt().id().job()).distinct().toList())
              .selectAll(handle, "SELECT " + JobRows.COLUMNS + " FROM jobs", "")
              .map((row, _) -> rows.job(row))
              .collect(Collectors.toMap(Job::id, job -> job));
      for (Run run : runs) {
        Job job = requireNonNull(jobs.get(run.attempt().id().job()));
        reader.accept(new PastRun(job, run.attempt(), run.termination(), run.endedAt()));
      }
    }
  }
}
