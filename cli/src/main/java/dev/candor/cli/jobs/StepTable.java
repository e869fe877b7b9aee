package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.step.StepView;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's steps. */
record StepTable(Context context) {
  void print(List<StepView> steps) {
    if (steps.isEmpty()) {
      context.remark("No step has been opened.");
      return;
    }
    Table table =
        new Table(
            "TASK", "ATTEMPT", "NODE", "USER", "KIND", "STARTED", "RAN", "EXIT", "WHAT", "MESSAGE");
    for (StepView step : steps) {
      List<String> command = step.command();
      table.row(
          step.task(),
          step.attempt(),
          step.node(),
          step.user(),
          step.kind().code(),
          Times.relative(context, step.startedAt()),
          step.endedAt() == null && step.message() != null
              ? null
              : Times.span(context, step.startedAt(), step.endedAt()),
          exit(step),
          command == null
              ? step.port()
              : Words.clip(
                  command.stream().map(Words::shellWord).collect(Collectors.joining(" ")),
                  60,
                  "..."),
          step.message());
    }
    table.print(context.out());
  }

  private static @Nullable Object exit(StepView step) {
    if (step.endedAt() == null && step.message() == null) {
      return Style.CYAN.of("running");
    }
    return step.signal() == null ? step.exitCode() : "signal " + step.signal();
  }
}
