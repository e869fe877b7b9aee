package dev.candor.cli.why;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Sections;
import dev.candor.model.api.JobView;
import dev.candor.model.api.RoutingView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.time.Instant;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How a job that does not wait came to stand as it does. */
record Story(Context context, JobView job, WhyView why) {
  String text() {
    Sections page =
        new Sections()
            .field("history", history())
            .field("tasks", job.tasks().total() == 1 ? null : JobWords.tasks(job.tasks()));
    WaitBars.add(page, why.waitedSeconds());
    endings(page, why);
    routing(page, why.routing());
    return Layout.hang(context.out(), "", JobWords.standing(job, context.out()))
        + "\n"
        + page.text(context.out());
  }

  private String history() {
    Instant started = job.startedAt();
    Instant ended = job.endedAt();
    StringJoiner steps =
        new StringJoiner("; ")
            .add(
                "submitted by %s to queue %s %s"
                    .formatted(
                        job.user(), job.queue(), Times.relative(context, job.submittedAt())));
    if (started != null) {
      steps.add(
          started.equals(job.submittedAt())
              ? "started at once"
              : "started " + Times.span(context, job.submittedAt(), started) + " later");
    }
    if (ended != null) {
      steps.add(
          started == null
              ? "ended "
                  + Times.span(context, job.submittedAt(), ended)
                  + " later, never having started"
              : "ended " + Times.span(context, started, ended) + " after that");
    }
    return steps.toString();
  }

  /** How a federation chose its cluster, and what each said at the time. */
  static void routing(Sections page, @Nullable RoutingView routing) {
    if (routing == null) {
      return;
    }
    page.field("routed", "to " + routing.account());
    page.section("weighed");
    routing.candidates().forEach(candidate -> page.row(candidate.cluster(), candidate.message()));
  }

  /** One row for the attempts that ended alike, and one for the failures with the same blame. */
  static void endings(Sections page, WhyView why) {
    page.section("attempts");
    for (WhyView.Ending ending : why.endings()) {
      Termination end = ending.termination();
      int more = ending.nodeCount() - ending.nodes().size();
      page.row(
          JobWords.style(end).of(ending.attempts() + " " + end.code()),
          "on "
              + String.join(", ", ending.nodes())
              + (more > 0 ? " and " + more + " more" : "")
              + (end == Termination.SUCCEEDED ? "" : JobWords.cause(ending.message())));
    }
    page.section("verdicts");
    for (WhyView.Verdicts alike : why.verdicts()) {
      page.row(
          alike.attempts() + " " + alike.blame().code(),
          alike.blame().words()
              + (alike.attempts() == 1 ? ": " : "; of the latest: ")
              + alike.evidence());
    }
    if (why.state() == JobState.FAILED
        && why.verdicts().stream().anyMatch(alike -> alike.blame() == Blame.NODE)) {
      page.field("advice", JobWords.retryAfterSickNode(why.job()));
    }
  }
}
