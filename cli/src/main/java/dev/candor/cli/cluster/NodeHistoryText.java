package dev.candor.cli.cluster;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.node.NodeState;
import java.util.List;

/** What has happened to a node, and on it. */
record NodeHistoryText(Context context) {
  void print(NodeHistory history) {
    Table changes = Table.aligned("WHEN", "STATE", "CHANGE");
    for (NodeHistory.NodeEvent change : history.changes()) {
      NodeState state = change.state();
      changes.row(
          Times.relative(context, change.at()),
          state == null ? null : NodesCommand.style(state).of(state.code()),
          change.message());
    }
    changes.print(context.out());
    attempts("The latest failures:", history.failures());
    attempts("The latest attempts:", history.attempts());
  }

  private void attempts(String heading, List<AttemptView> attempts) {
    if (attempts.isEmpty()) {
      return;
    }
    Table table = Table.aligned("JOB", "TASK", "ATTEMPT", "STARTED", "RAN", "END", "VERDICT");
    for (AttemptView attempt : attempts) {
      Termination end = attempt.termination();
      table.row(
          AttemptId.parse(attempt.id()).job(),
          attempt.task(),
          attempt.attempt(),
          Times.relative(context, attempt.startedAt()),
          Times.span(context, attempt.startedAt(), attempt.endedAt()),
          end == null ? "running" : JobWords.style(end).of(end.code()),
          attempt.verdict() == null ? null : attempt.verdict().blame().words());
    }
    context.out().line("\n" + heading);
    table.print(context.out());
  }
}
