package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's attempts, each with its true end. */
record AttemptTable(Context context) {
  private static final int RECENT = 10;
  private static final int STDERR_LINES = 15;

  void printAll(List<AttemptView> attempts) {
    if (attempts.isEmpty()) {
      context.remark("No attempt has started.");
      return;
    }
    Table table =
        new Table(
            "TASK",
            "ATTEMPT",
            "NODE",
            "STARTED",
            "RAN",
            "END",
            "EXIT",
            "CPU",
            "THROTTLED",
            "MEMORY",
            "PEAK",
            "GPUS",
            "FOLDER",
            "MESSAGE",
            "PAUSED",
            "GPU-BUSY",
            "GPU-PEAK");
    for (AttemptView attempt : attempts) {
      Usage usage = attempt.usage();
      table.row(
          attempt.task(),
          attempt.attempt(),
          attempt.node(),
          Times.relative(context, attempt.startedAt()),
          Times.span(context, attempt.startedAt(), attempt.endedAt()),
          end(attempt),
          exit(attempt),
          UseWords.seconds(usage.cpuSeconds()),
          UseWords.seconds(usage.throttledSeconds()),
          UseWords.bytes(usage.memoryBytes()),
          UseWords.bytes(usage.peakMemoryBytes()),
          devices(attempt),
          folder(attempt),
          attempt.message() == null ? null : JobWords.ending(attempt),
          UseWords.seconds(usage.pausedSeconds()),
          UseWords.seconds(usage.gpuSeconds()),
          UseWords.bytes(usage.peakGpuMemoryBytes()));
    }
    table.print(context.out());
    // A pipe gets rows and nothing else.
    if (context.out().isTerminal()) {
      printStderr(attempts);
    }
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
    Table table =
        Table.aligned(
            "TASK", "ATTEMPT", "NODE", "RAN", "END", "EXIT", "CPU", "PEAK", "GPUS", "FOLDER");
    Table causes = new Table();
    for (AttemptView attempt : shown) {
      table.row(
          attempt.task(),
          attempt.attempt(),
          attempt.node(),
          Times.span(context, attempt.startedAt(), attempt.endedAt()),
          end(attempt),
          exit(attempt),
          UseWords.seconds(attempt.usage().cpuSeconds()),
          UseWords.bytes(attempt.usage().peakMemoryBytes()),
          devices(attempt),
          folder(attempt));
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
    printStderr(shown);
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

  /** The end of the stderr of the last attempt for which history has it. */
  private void printStderr(List<AttemptView> attempts) {
    Output out = context.out();
    for (AttemptView attempt : attempts.reversed()) {
      String tail = attempt.stderrTail();
      if (tail != null && !tail.isBlank()) {
        List<String> lines = tail.stripTrailing().lines().toList();
        String heading =
            "the stderr of task %s, attempt %s ended with:"
                .formatted(attempt.task(), attempt.attempt());
        out.line("\n" + out.paint(Style.DIM, heading));
        for (String line : lines.subList(Math.max(0, lines.size() - STDERR_LINES), lines.size())) {
          out.line(out.paint(Style.DIM, "  │ ") + Words.printable(line.replace("\t", "    ")));
        }
        return;
      }
    }
  }

  private static @Nullable String folder(AttemptView attempt) {
    return attempt.pod() == null ? attempt.workdir() : "pod:" + attempt.pod();
  }

  private static @Nullable String devices(AttemptView attempt) {
    return Table.joined(",", attempt.devices().stream().map(String::valueOf).toList());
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
