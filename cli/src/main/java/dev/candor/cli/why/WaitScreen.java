package dev.candor.cli.why;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Sections;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that there is to know about a waiting job, on one screen. */
record WaitScreen(Context context, JobView job, WhyView why) {
  /** A terminal of 24 lines, less one for the prompt. */
  private static final int HEIGHT = 23;

  private static final int FEWEST_HOLDERS = 2;
  private static final int MOST_IDS = 8;

  /** The list of holders is the one part that gives way. */
  String text() {
    for (int holders = why.holders().size(); ; holders--) {
      String text = text(holders);
      if (!context.out().isTerminal()
          || holders <= FEWEST_HOLDERS
          || text.lines().count() <= HEIGHT) {
        return text;
      }
    }
  }

  private String text(int holders) {
    Sections page = new Sections();
    page.field("because", why.message());
    page.section("then");
    why.obstacles().forEach(next -> page.row(next.reason().code() + ": " + next.message()));
    page.section("note");
    why.notes().forEach(page::row);
    WhyView.Outlook outlook = why.outlook();
    page.field("outlook", outlook == null ? null : sentence(outlook));
    forecast(page);
    page.field("in line", place());
    blockers(page, holders);
    page.field("nodes", nodes());
    page.field("tasks", job.startedAt() == null ? null : JobWords.tasks(job.tasks()));
    Story.endings(page, why);
    WaitBars.add(page, why.waitedSeconds());
    Story.routing(page, why.routing());
    remedies(page);
    return heading() + "\n" + page.text(context.out());
  }

  private String heading() {
    Output out = context.out();
    return Layout.hang(
        out,
        "",
        "%s of %s in queue %s %s"
            .formatted(
                out.paint(Style.BOLD, JobWords.title(job)),
                Words.printable(job.user()),
                Words.printable(job.queue()),
                out.paint(Style.YELLOW, "waits (" + requireNonNull(why.reason()).code() + ")")));
  }

  private static Table.Cell sentence(WhyView.Outlook outlook) {
    return switch (outlook) {
      case WAITING_HELPS -> Style.GREEN.of("Waiting will help.");
      case NEEDS_RELEASE ->
          Style.YELLOW.of("Waiting will not help: a hold must be released first.");
      case NEEDS_OPERATOR -> Style.RED.of("Waiting will not help: an operator must act.");
      case NEVER -> Style.RED.of("It can never start with these nodes and limits.");
    };
  }

  private void forecast(Sections page) {
    Instant expected = why.estimatedStart();
    Instant byLimits = why.startByLimits();
    page.section("start");
    if (expected != null && !expected.equals(byLimits)) {
      page.row(
          Style.BOLD.of(
              "expected " + Times.coming(context, expected) + ", judging by past run times"));
    }
    if (byLimits != null) {
      String start =
          Times.coming(context, byLimits)
              + " if every task runs to its time limit and nothing new arrives";
      page.row(byLimits.equals(expected) ? Style.BOLD.of("expected " + start) : start);
    }
    if (why.forecastMessage() != null) {
      String missing =
          byLimits != null
              ? ""
              : expected == null ? "no forecast: " : "no forecast from time limits alone: ";
      page.row(missing + why.forecastMessage());
    }
  }

  private @Nullable String place() {
    Integer position = why.position();
    if (position == null || why.outlook() == WhyView.Outlook.NEVER) {
      return null;
    }
    List<String> ahead =
        new TreeMap<>(why.ahead())
            .entrySet().stream()
                .filter(jobs -> jobs.getValue() > 0)
                .map(jobs -> jobs.getValue() + " " + jobs.getKey().grounds())
                .toList();
    return position == 1
        ? "first in its queue"
        : "number "
            + position
            + " in its queue"
            + (ahead.isEmpty() ? "" : ", behind " + String.join(", ", ahead));
  }

  private void blockers(Sections page, int shown) {
    List<WhyView.Holder> holders = why.holders();
    page.section("held by");
    for (WhyView.Holder holder : holders.subList(0, shown)) {
      Instant end = holder.latestEnd();
      page.row(
          JobWords.title(holder.job(), Layout.shorten(holder.name())),
          holder.user() + " in " + holder.queue(),
          holder.resources() + (holder.tasks() == 1 ? "" : " (" + holder.tasks() + " tasks)"),
          end == null ? Style.YELLOW.of("no time limit") : "ends by " + Times.clock(context, end));
    }
    List<String> ids = holders.stream().map(WhyView.Holder::job).toList();
    if (shown < ids.size()) {
      page.field("", "and " + jobs(ids.subList(shown, ids.size())));
    }
    List<String> others = why.blockers().stream().filter(id -> !ids.contains(id)).toList();
    page.field("behind", others.isEmpty() ? null : jobs(others));
  }

  private static String jobs(List<String> ids) {
    return (ids.size() == 1 ? "job " : "jobs ") + Words.list(ids, MOST_IDS);
  }

  private String nodes() {
    int total = why.nodes().values().stream().mapToInt(Integer::intValue).sum();
    String causes = JobWords.counts(why.nodes());
    return why.nodes().values().stream().filter(count -> count > 0).count() > 1
        ? total + " in all: " + causes
        : causes;
  }

  private void remedies(Sections page) {
    page.section("remedies");
    int number = 0;
    for (WhyView.Remedy remedy : why.remedies()) {
      page.row(++number + ".", remedy.message());
      String command = remedy.command();
      if (command != null) {
        page.row("", Style.CYAN.of(command));
      }
    }
  }
}
