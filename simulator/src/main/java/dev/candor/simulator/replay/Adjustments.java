package dev.candor.simulator.replay;

import static java.util.Objects.requireNonNull;

import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobSpec;
import dev.candor.simulator.scenario.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes that were made to a job while it ran. Each is on record with the terms that it
 * replaced.
 */
final class Adjustments {
  private Adjustments() {}

  /** The job as it was before the first of the period. */
  static JobSpec firstForm(PastJob job, Period period, JobSpec last) {
    JobAction.Terms first =
        of(job, period).stream().map(JobAction::before).findFirst().orElse(null);
    if (first == null) {
      return last;
    }
    return last.withOptions(
            last.options()
                .with("priority", first.priority())
                .with("max_parallel", first.maxParallel()))
        .withGroups(
            last.groups().stream()
                .map(group -> group.withTerms(group.resources(), limit(first, group.name())))
                .toList());
  }

  static void changes(PastJob job, Period period, BiConsumer<Instant, Change.Action> add) {
    List<JobAction> all = of(job, period);
    for (int i = 0; i < all.size(); i++) {
      JobAction.Terms before = requireNonNull(all.get(i).before());
      JobAction.Terms after =
          i + 1 < all.size() ? requireNonNull(all.get(i + 1).before()) : lastTerms(job);
      Instant at = all.get(i).at();
      add.accept(
          at,
          new Change.Update(
              job.id(),
              new JobChange(null, after.priority(), after.maxParallel(), null, null, null, null)));
      for (String group : after.timeLimitSeconds().keySet()) {
        if (!Objects.equals(limit(before, group), limit(after, group))) {
          add.accept(
              at,
              new Change.Update(
                  job.id(),
                  new JobChange(
                      null,
                      null,
                      null,
                      job.groups().size() == 1 ? null : group,
                      null,
                      limit(after, group),
                      null)));
        }
      }
    }
  }

  private static List<JobAction> of(PastJob job, Period period) {
    return job.actions().stream()
        .filter(action -> action.before() != null && !period.precedes(action.at()))
        .toList();
  }

  private static JobAction.Terms lastTerms(PastJob job) {
    Map<String, Double> limits = new TreeMap<>();
    for (PastJob.Group group : job.groups()) {
      if (group.appliedTimeLimitSeconds() != null) {
        limits.put(group.name(), group.appliedTimeLimitSeconds());
      }
    }
    return new JobAction.Terms(job.priority(), job.maxParallel(), limits);
  }

  private static @Nullable Duration limit(JobAction.Terms terms, String group) {
    Double seconds = terms.timeLimitSeconds().get(group);
    return seconds == null ? null : Duration.ofMillis(Period.millis(seconds));
  }
}
