package dev.candor.cli.jobs;

import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.attempt.Termination;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest attempt of each task of a job. */
final class LatestAttempts {
  private static final int PAGE = 10_000;

  /** Little enough for a million of them. */
  record Latest(int task, int attempt, @Nullable Termination termination) {
    static boolean isFailure(@Nullable Termination end) {
      return end != null && end.isFailure();
    }

    /** As in "task 3 (attempt 2, failed)". */
    String describe() {
      return "task %s (%s%s)"
          .formatted(
              task,
              attempt == 1 ? "" : "attempt " + attempt + ", ",
              termination == null ? "running" : termination.code());
    }
  }

  private LatestAttempts() {}

  /**
   * In the order of the tasks.
   *
   * @param only counts no attempt but those with this number
   */
  static Collection<Latest> of(CandorClient client, String job, @Nullable Integer only) {
    Map<Integer, Latest> latest = new TreeMap<>();
    String cursor = null;
    do {
      Page<AttemptView> page = client.attempts(job, null, null).page(PAGE, cursor).value();
      for (AttemptView each : page.items()) {
        if (only == null || only == each.attempt()) {
          latest.put(each.task(), new Latest(each.task(), each.attempt(), each.termination()));
        }
      }
      cursor = page.next();
    } while (cursor != null);
    return latest.values();
  }

  /** The first that failed, if any did. A lost node left no output, so such a one comes last. */
  static Optional<Latest> failed(CandorClient client, JobView job, @Nullable Integer only) {
    if (job.terminations().keySet().stream().noneMatch(Latest::isFailure)) {
      return Optional.empty();
    }
    return of(client, job.id(), only).stream()
        .filter(each -> Latest.isFailure(each.termination()))
        .min(Comparator.comparing(each -> each.termination() == Termination.NODE_LOST));
  }
}
