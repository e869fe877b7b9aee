package dev.candor.simulator.forecast;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobStatus;
import dev.candor.model.text.Message;
import dev.candor.scheduler.jobs.Lifecycle;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a job will next start a task, or why nobody can say. Exactly one of the two is set. */
record Forecast(@Nullable Long start, @Nullable Message cause) {
  static final Forecast OVER_BUDGET =
      Forecast.none("the forecast needed more computing than the server could spare");
  static final Forecast BACKLOG =
      Forecast.none("it is too far back among the waiting jobs for a forecast to reach");

  static Forecast none(String cause) {
    return new Forecast(null, Message.plain(cause));
  }

  @Nullable String words(JobNaming naming) {
    return cause == null ? null : naming.words(cause);
  }

  /**
   * Reads the outcome of a play.
   *
   * @param lack what a task with no known end lacks
   */
  static Forecast of(Projection projection, long job, Projection.@Nullable Halt halt, String lack) {
    Long start = projection.start(job).orElse(null);
    if (start != null) {
      return new Forecast(start, null);
    }
    return switch (requireNonNull(halt)) {
      case OVER_BUDGET, LATE -> OVER_BUDGET;
      case BACKLOG -> BACKLOG;
      case STUCK -> new Forecast(null, stuck(projection, job, lack));
    };
  }

  private static Message stuck(Projection projection, long job, String lack) {
    List<Message> blockers =
        projection.endlessBlockers(job).stream()
            .map(
                blocker ->
                    Message.join(
                        Message.job(blocker.id(), blocker.spec().name()),
                        Lifecycle.of(blocker.spec()).isEndless()
                            ? " is a service"
                            : " has " + lack))
            .toList();
    if (!blockers.isEmpty()) {
      return Message.join(
          "it is not known when the jobs in its way will end: ", Message.list(blockers, 3));
    }
    if (projection.isOverBudget()) {
      return requireNonNull(OVER_BUDGET.cause());
    }
    return Message.plain(
        projection
            .decide()
            .status(job)
            .map(JobStatus::waiting)
            .map(
                wait ->
                    "it would still wait ("
                        + wait.reason().code()
                        + ") after all running tasks had ended")
            .orElse("it would be cancelled before it starts"));
  }

  @Nullable Instant instant() {
    return start == null ? null : Instant.ofEpochMilli(start);
  }
}
