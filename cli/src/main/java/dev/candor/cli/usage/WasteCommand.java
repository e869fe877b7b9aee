package dev.candor.cli.usage;

import dev.candor.cli.command.Times;
import dev.candor.cli.report.Csv;
import dev.candor.cli.report.ReportCommand;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.model.waste.WasteView;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "waste",
    header = {
      "candor waste",
      "candor waste --since 7d --queue lab",
      "candor waste --since 30d --csv > waste.csv"
    },
    description = {
      "Show who holds what and does not use it, and what request would have been enough.",
      "",
      "Without --since, it is about the tasks that run now. USED is the most that any task of the job did: cores and GPUs on average, and memory at its peak. 'candor replay --right-size' says how much waiting the waste caused. "
          + ReportCommand.ABOUT_TIMES
    })
public final class WasteCommand extends ReportCommand {
  private static final int MOST_ON_SCREEN = 20;
  private static final int MOST_IN_FILE = 10_000;

  @Override
  public Integer call() {
    if (since == null && until != null) {
      throw usage("--until needs --since");
    }
    print(client().waste(filter(), csv || json ? MOST_IN_FILE : MOST_ON_SCREEN), this::show);
    return ExitCode.OK;
  }

  private void show(WasteView waste) {
    Instant start = waste.since();
    String period =
        start == null
            ? "that run now"
            : "from "
                + Times.absolute(context, start)
                + " to "
                + Times.absolute(context, waste.until());
    if (csv) {
      context.out().line(csv(waste));
    } else if (waste.jobs().isEmpty()) {
      context.remark(
          "No waste was found among the attempts %s, of which there are %s."
              .formatted(period, waste.attempts()));
    } else {
      context
          .out()
          .line(
              Layout.hang(
                  context.out(),
                  "",
                  "The attempts %s held %s more than they needed."
                      .formatted(period, waste.wasted())));
      jobs(waste.jobs());
      users(waste.users());
    }
    int all = waste.users().stream().mapToInt(WasteView.UserWaste::jobs).sum();
    if (all > waste.jobs().size()) {
      context.remark(
          "Only the %s most wasteful jobs are shown; --csv has up to %s."
              .formatted(waste.jobs().size(), MOST_IN_FILE));
    }
    if (waste.unmeasured() > 0) {
      context.remark(
          "The use of %s of %s was not measured."
              .formatted(waste.unmeasured(), Words.count(waste.attempts(), "attempt")));
    }
  }

  private void jobs(List<WasteView.JobWaste> jobs) {
    Table table =
        Table.aligned("JOB", "USER", "ATTEMPTS", "OF", "HELD", "USED", "WOULD DO", "WASTED");
    for (WasteView.JobWaste job : jobs) {
      boolean first = true;
      for (Map.Entry<String, BigDecimal> part : job.wasted().amounts().entrySet()) {
        String resource = part.getKey();
        table.row(
            first ? job.job() + " (" + Layout.shorten(job.name()) + ")" : "",
            first ? job.user() : "",
            first ? job.attempts() : "",
            resource,
            Quantities.format(resource, job.held().get(resource)),
            Quantities.format(resource, job.used().get(resource)) + idle(job, resource),
            Style.BOLD.of(Quantities.format(resource, job.enough().get(resource))),
            new ResourceSeconds(new TreeMap<>(Map.of(resource, part.getValue()))));
        first = false;
      }
    }
    context.out().line("");
    table.print(context.out());
  }

  private static String idle(WasteView.JobWaste job, String resource) {
    Double idle = job.gpuIdleSeconds();
    return resource.equals(Resources.GPU) && idle != null && idle >= 1
        ? ", idle for " + Times.seconds(Math.floor(idle))
        : "";
  }

  private void users(List<WasteView.UserWaste> users) {
    Table table = Table.aligned("USER", "JOBS", "WASTED");
    users.forEach(each -> table.row(each.user(), each.jobs(), each.wasted()));
    context.out().line("");
    table.print(context.out());
  }

  private static String csv(WasteView waste) {
    Csv rows =
        new Csv()
            .row(
                List.of(
                    "job",
                    "name",
                    "user",
                    "queue",
                    "attempts",
                    "resource",
                    "held",
                    "used",
                    "enough",
                    "wasted_seconds"));
    for (WasteView.JobWaste job : waste.jobs()) {
      job.wasted()
          .amounts()
          .forEach(
              (resource, wasted) ->
                  rows.row(
                      Arrays.<@Nullable Object>asList(
                          job.job(),
                          job.name(),
                          job.user(),
                          job.queue(),
                          job.attempts(),
                          resource,
                          job.held().decimals().get(resource),
                          job.used().decimals().get(resource),
                          job.enough().decimals().get(resource),
                          wasted)));
    }
    return rows.text();
  }
}
