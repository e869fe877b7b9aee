package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's attempts, each with its true end. */
record AttemptTable(Context context) {
  private static final int RECENT = 10;

  void printAll(List<AttemptView> attempts) {
    if (attempts.isEmpty()) {
      context.remark("No attempt has started.");
      return;
    }
    Table table =
        new Table(
            "TASK", "ATTEMPT", "NODE", "STARTED", "RAN", "END", "EXIT", "CPU", "MEMORY", "FOLDER",
            "MESSAGE");
    for (AttemptView attempt : attempts) {
      Double cpu = attempt.usage().cpuSeconds();
      Long memory = attempt.usage().peakMemoryBytes();
      table.row(
          attempt.task(),
          attempt.attempt(),
          attempt.node(),
          Times.relative(context, attempt.startedAt()),
          Times.span(context, attempt.startedAt(), attempt.endedAt()),
          end(attempt),
          exit(attempt),
          cpu == null ? null : Times.seconds(cpu),
          memory == null ? null : Quantities.format(Resources.MEMORY, memory),
          attempt.workdir(),
          attempt.message() == null ? null : JobWords.ending(attempt));
    }
    table.print(context.out());
  }

  /**
   * The latest few, but first of all those that did not succeed; then a sentence for each of those.
   */
  void printRecent(JobView job, Page<AttemptView> known) {
    Set<String> chosen =
        known.items().reversed().stream()
            .sorted(Comparator.comparing(attempt -> !wentWrong(attempt)))
            .limit(RECENT)
            .map(AttemptView::id)
            .collect(Collectors.toSet());
    List<AttemptView> shown =
        known.items().stream().filter(attempt -> chosen.contains(attempt.id())).toList();
    Table table = Table.aligned("TASK", "ATTEMPT", "NODE", "RAN", "END", "EXIT", "FOLDER");
    Table causes = new Table();
    for (AttemptView attempt : shown) {
      table.row(
          attempt.task(),
          attempt.attempt(),
          attempt.node(),
          Times.span(context, attempt.startedAt(), attempt.endedAt()),
          end(attempt),
          exit(attempt),
          attempt.workdir());
      if (wentWrong(attempt)) {
        causes.field(
            "task %s, attempt %s".formatted(attempt.task(), attempt.attempt()),
            JobWords.ending(attempt));
      }
    }
    context.out().line("");
    table.print(context.out());
    if (shown.stream().anyMatch(AttemptTable::wentWrong)) {
      context.out().line("");
      causes.print(context.out());
    }
    if (shown.size() < known.items().size()) {
      context.remark(
          "These are %s of %s%s attempts; 'candor status %s --attempts' lists all."
              .formatted(
                  shown.size(),
                  known.next() == null ? "" : "the first ",
                  known.items().size(),
                  job.id()));
    }
  }

  private static boolean wentWrong(AttemptView attempt) {
    return attempt.termination() != null && attempt.termination() != Termination.SUCCEEDED;
  }

  private static Table.Cell end(AttemptView attempt) {
    Termination termination = attempt.termination();
    return termination == null
        ? Style.CYAN.of("running")
        : JobWords.style(termination).of(termination.code());
  }

  private static @Nullable Object exit(AttemptView attempt) {
    return attempt.signal() == null ? attempt.exitCode() : "signal " + attempt.signal();
  }
}
