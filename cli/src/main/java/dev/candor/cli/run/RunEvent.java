package dev.candor.cli.run;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Something that a job or one of its attempts did, at the server's time. */
sealed interface RunEvent {
  Instant at();

  JobView job();

  /**
   * Puts them in order of time. Within a millisecond, a job that ends goes before those that then
   * start in its place, and each job's own order is kept.
   */
  static void sort(List<RunEvent> news) {
    Set<String> ending =
        news.stream()
            .filter(JobEnded.class::isInstance)
            .map(RunEvent::moment)
            .collect(Collectors.toSet());
    news.sort(
        Comparator.comparing(RunEvent::at).thenComparing(one -> !ending.contains(one.moment())));
  }

  private String moment() {
    return job().id() + " " + at();
  }

  record Waits(Instant at, JobView job, JobView.Waiting waiting) implements RunEvent {}

  record Started(Instant at, JobView job, AttemptView attempt) implements RunEvent {}

  record Ended(Instant at, JobView job, AttemptView attempt) implements RunEvent {}

  record JobEnded(Instant at, JobView job) implements RunEvent {}
}
