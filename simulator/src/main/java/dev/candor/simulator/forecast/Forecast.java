package dev.candor.simulator.forecast;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.JobStatus;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a job will next start a task, or why nobody can say. Exactly one of the two is set. */
record Forecast(@Nullable Long start, @Nullable String cause) {
  static final Forecast OVER_BUDGET = new Forecast(null, "the forecast ran out of its budget");
  static final Forecast BACKLOG =
      new Forecast(null, "it lies deeper in the backlog than a forecast's budget reaches");

  /**
   * Reads the outcome of a play.
   *
   * @param lack what a task with no known end lacks
   */
  static Forecast of(Rehearsal rehearsal, long job, Rehearsal.@Nullable Halt halt, String lack) {
    Long start = rehearsal.start(job).orElse(null);
    if (start != null) {
      return new Forecast(start, null);
    }
    return switch (requireNonNull(halt)) {
      case OVER_BUDGET, LATE -> OVER_BUDGET;
      case BACKLOG -> BACKLOG;
      case STUCK -> new Forecast(null, stuck(rehearsal, job, lack));
    };
  }

  private static String stuck(Rehearsal rehearsal, long job, String lack) {
    List<String> blockers =
        rehearsal.endlessBlockers(job).stream()
            .map(
                blocker ->
                    "job %s (%s) %s"
                        .formatted(
                            blocker.id(),
                            blocker.spec().name(),
                            blocker.spec().service() ? "is a service" : "has " + lack))
            .toList();
    if (!blockers.isEmpty()) {
      return "nothing says when its way will clear: " + Words.list(blockers, 3);
    }
    if (rehearsal.isOverBudget()) {
      return requireNonNull(OVER_BUDGET.cause());
    }
    return rehearsal
        .decide()
        .status(job)
        .map(JobStatus::waiting)
        .map(
            wait ->
                "it would still wait as " + wait.reason().code() + " once all that runs has ended")
        .orElse("it would be cancelled before it starts");
  }

  @Nullable Instant instant() {
    return start == null ? null : Instant.ofEpochMilli(start);
  }
}
