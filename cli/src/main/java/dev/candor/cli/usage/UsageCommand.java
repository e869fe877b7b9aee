package dev.candor.cli.usage;

import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.report.ReportCommand;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.UsageView;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "usage",
    header = {
      "candor usage",
      "candor usage --since 30d --queue lab",
      "candor usage --since 2026-03-01 --until 2026-04-01 --csv > march.csv"
    },
    description = {
      "Show what queues and users asked for, used, lost and waited for, and what would help.",
      "",
      "Without --since, the period is 7 days long. " + ReportCommand.ABOUT_TIMES
    })
public final class UsageCommand extends ReportCommand {
  private static final Duration USUAL_PERIOD = Duration.ofDays(7);

  @Override
  public Integer call() {
    Instant end = Objects.requireNonNullElseGet(until, context.clock()::instant);
    Instant start = Objects.requireNonNullElse(since, end.minus(USUAL_PERIOD));
    ReportFilter filter = filter().since(start);
    print(
        client().usage(filter),
        usage -> show(usage, Objects.requireNonNullElse(usage.since(), start)));
    return ExitCode.OK;
  }

  private void show(UsageView usage, Instant start) {
    String whose =
        (user == null ? "" : " of user " + user) + (queue == null ? "" : " in queue " + queue);
    String period =
        "from " + Times.absolute(context, start) + " to " + Times.absolute(context, usage.until());
    boolean empty = usage.all().attempts() == 0 && JobWords.total(usage.all().waitedSeconds()) == 0;
    if (empty) {
      context.remark("No job%s ran or waited %s.".formatted(whose, period));
    }
    if (csv) {
      context.out().line(UsageCsv.of(usage));
      return;
    }
    if (!empty) {
      context.out().line(Words.printable("Usage" + whose + " " + period));
      new UsageText(context.out(), usage).print();
    }
    BudgetTable.print(context, usage.budgets());
  }
}
