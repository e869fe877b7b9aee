package dev.candor.store.queries;

import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.node.Node;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Reads whose fault a job's failures were, and what has become of a node. */
public final class VerdictQueries {
  private static final String OF_JOB =
      " FROM attempts WHERE job + 1 = ? AND blame IS NOT NULL AND blame = ?";

  private VerdictQueries() {}

  public static List<WhyView.Verdicts> ofJob(Handle handle, long job) {
    List<WhyView.Verdicts> all = new ArrayList<>();
    for (Blame blame : Blame.values()) {
      handle
          .select(
              "SELECT verdict" + OF_JOB + " ORDER BY sequence + 1 DESC LIMIT 1",
              job + 1,
              blame.code())
          .map(
              (row, _) ->
                  Columns.readIfSound(row, "verdict", Verdict.class)
                      .map(Verdict::evidence)
                      .orElse("the stored evidence is damaged"))
          .findOne()
          .ifPresent(
              evidence ->
                  all.add(
                      new WhyView.Verdicts(
                          blame,
                          handle
                              .select("SELECT count(*)" + OF_JOB, job + 1, blame.code())
                              .mapTo(long.class)
                              .one(),
                          evidence)));
    }
    return all;
  }

  /** The newest first. */
  public static List<NodeHistory.NodeEvent> changesOf(Handle handle, String node, int limit) {
    return new Conditions()
        .and("name = ?", node)
        .select(handle, "SELECT * FROM node_changes", "ORDER BY sequence DESC", limit)
        .map(
            (row, _) -> {
              Optional<Node> changed = Columns.readIfSound(row, "node", Node.class);
              return new NodeHistory.NodeEvent(
                  Instant.ofEpochMilli(row.getLong("changed_at")),
                  changed.map(Node::state).orElse(null),
                  changed
                      .map(Node::message)
                      .orElse(
                          row.getString("node") == null
                              ? "removed"
                              : "the stored record is damaged"));
            })
        .list();
  }
}
