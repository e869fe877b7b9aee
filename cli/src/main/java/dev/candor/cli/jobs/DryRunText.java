package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.DryRunView;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a command would do. */
public record DryRunText(Context context) {
  /** For a submit. */
  public void printNewJobs(DryRunView view) {
    Table table = Table.aligned("NAME", "QUEUE", "WOULD START", "WHY");
    view.jobs().forEach(job -> table.row(job.name(), job.queue(), start(job), why(job)));
    table.print(context.out());
    printRest(view);
  }

  /** For a change to the cluster. */
  public void printEffects(DryRunView view) {
    if (view.jobs().isEmpty()) {
      context.out().line("No waiting job would start at another time.");
    } else {
      Table table =
          Table.aligned("JOB", "USER", "QUEUE", "WOULD START", "OTHERWISE", "FIRST WAITS FOR");
      for (DryRunView.Start job : view.jobs()) {
        table.row(
            job.job() + " (" + Layout.shorten(job.name()) + ")",
            job.user(),
            job.queue(),
            start(job),
            moment(job.otherwise()),
            job.reason() == null ? null : job.reason().code());
      }
      table.print(context.out());
      view.jobs().stream()
          .filter(job -> job.estimatedStart() == null)
          .collect(
              Collectors.groupingBy(
                  job -> Words.printable(String.valueOf(job.forecastMessage())),
                  LinkedHashMap::new,
                  Collectors.mapping(job -> "job " + job.job(), Collectors.toList())))
          .forEach(
              (cause, jobs) ->
                  context
                      .out()
                      .line(
                          Layout.hang(
                              context.out(),
                              "no forecast: ",
                              cause + " (" + Words.list(jobs, 5) + ")")));
    }
    printRest(view);
  }

  private void printRest(DryRunView view) {
    Output out = context.out();
    if (view.stopped().isEmpty()) {
      out.line("No running task would be stopped.");
    } else {
      Table table =
          Table.aligned("WOULD STOP", "USER", "QUEUE", "TASKS", "WHEN", "AS", "WORK LOST");
      for (DryRunView.Stopped job : view.stopped()) {
        PreemptionRule rule = job.rule();
        table.row(
            job.job() + " (" + Layout.shorten(job.name()) + ")",
            job.user(),
            job.queue(),
            job.tasks(),
            moment(job.at()),
            JobWords.style(job.termination())
                .of(job.termination().code() + (rule == null ? "" : " (" + rule.code() + ")")),
            job.lost());
      }
      out.line("");
      table.print(out);
    }
    view.notes().forEach(note -> out.line(Layout.hang(out, "note: ", Words.printable(note))));
    context.remark("This was a dry run; nothing has changed.");
  }

  private Table.Cell start(DryRunView.Start job) {
    return job.reason() == null && job.job() == null
        ? Style.GREEN.of("now")
        : Style.BOLD.of(moment(job.estimatedStart()));
  }

  private String moment(@Nullable Instant moment) {
    return moment == null ? "no forecast" : Times.coming(context, moment);
  }

  private static @Nullable String why(DryRunView.Start job) {
    WaitReason reason = job.reason();
    List<String> parts = new ArrayList<>();
    if (reason != null) {
      parts.add(reason.code() + JobWords.cause(job.message()));
    }
    if (job.estimatedStart() == null && job.forecastMessage() != null) {
      parts.add(job.forecastMessage());
    }
    return Table.joined("; ", parts);
  }
}
