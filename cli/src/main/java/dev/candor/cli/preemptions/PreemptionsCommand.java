package dev.candor.cli.preemptions;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.report.ReportCommand;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.client.CandorClient;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.Page;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.ReceiptView;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "preemptions",
    header = {
      "candor preemptions --since 7d",
      "candor preemptions --queue lab --totals",
      "candor preemptions --since 2026-03-01 --until 2026-04-01 --csv > march.csv"
    },
    description = {
      "List preemptions, and total them by who lost and who gained.",
      "",
      "A queue's total includes the queues beneath it, and --queue and --user match either side. "
          + ReportCommand.ABOUT_TIMES
    })
public final class PreemptionsCommand extends ReportCommand {
  private static final int USUAL_LIMIT = 20;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "The most to list; totals count all. Default: 20, but all for CSV and JSON.")
  private @Nullable Integer limit;

  @Option(names = "--totals", description = "Print only the totals.")
  private boolean totalsOnly;

  @Override
  public Integer call() {
    ReportFilter filter = filter();
    CandorClient client = client();
    if (!totalsOnly) {
      print(
          client
              .preemptions(filter)
              .first(
                  Objects.requireNonNullElse(limit, csv || json ? Integer.MAX_VALUE : USUAL_LIMIT)),
          this::show);
    }
    if (totalsOnly || !(csv || json)) {
      print(client.preemptionTotals(filter), this::show);
    }
    return ExitCode.OK;
  }

  private void show(Page<ReceiptView> page) {
    if (csv) {
      context.out().line(ReceiptCsv.receipts(page.items()));
    } else if (!page.items().isEmpty()) {
      Table table =
          new Table(
              "WHEN",
              "JOB",
              "TASK",
              "USER",
              "QUEUE",
              "FOR_JOB",
              "FOR_USER",
              "FOR_QUEUE",
              "RULE",
              "RAN",
              "WORK_LOST");
      for (ReceiptView receipt : page.items()) {
        table.row(
            Times.relative(context, receipt.at()),
            receipt.job(),
            receipt.task(),
            receipt.user(),
            receipt.queue(),
            receipt.forJob(),
            receipt.forUser(),
            receipt.forQueue(),
            receipt.rule().code(),
            Times.seconds(receipt.ranSeconds()),
            receipt.lost());
      }
      table.print(context.out());
      if (page.next() != null) {
        context.remark("These are the newest " + page.items().size() + "; raise --limit for more.");
      }
      context.out().line("");
    }
  }

  private void show(PreemptionTotals totals) {
    Instant pruned = totals.prunedBefore();
    if (pruned != null) {
      context.remark(
          "Receipts before %s are pruned; the totals count them by whole days."
              .formatted(Times.absolute(context, pruned)));
    }
    if (csv) {
      context.out().line(ReceiptCsv.totals(totals));
    } else if (totals.all().attempts() == 0) {
      context.remark(
          "There are no preemptions"
              + (since == null && until == null && queue == null && user == null
                  ? "."
                  : " that match."));
    } else {
      Table table = new Table("SIDE", "WHO", "ATTEMPTS", "TAKEN", "WORK_LOST");
      for (Side side : Side.of(totals)) {
        side.totals()
            .forEach(
                total ->
                    table.row(
                        side.side(),
                        side.kind() + " " + total.name(),
                        total.attempts(),
                        total.taken(),
                        total.lost()));
      }
      table
          .row(
              Style.BOLD.of("all"),
              null,
              totals.all().attempts(),
              totals.all().taken(),
              totals.all().lost())
          .print(context.out());
    }
  }
}
