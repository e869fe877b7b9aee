package dev.candor.simulator.replay;

import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** How long a job really waited within a period: the time during which it had a task to start. */
final class RealWait {
  private RealWait() {}

  static long millis(PastJob job, Period period) {
    Instant endedAt = job.endedAt();
    boolean whole =
        !period.precedes(job.submittedAt()) && endedAt != null && !endedAt.isAfter(period.until());
    return whole
        ? job.waitedSeconds().values().stream().mapToLong(Period::millis).sum()
        : betweenAttempts(job, period);
  }

  /** The scheduler's own total cannot be cut at the period's edges, but the attempts can. */
  private static long betweenAttempts(PastJob job, Period period) {
    NavigableMap<Long, Integer> steps = new TreeMap<>();
    for (RecordedTask task : RecordedTask.allOf(job)) {
      boolean staysOut = !job.gang() && task.end() != null;
      for (int i = 0; i < task.attempts().size(); i++) {
        PastAttempt attempt = task.attempts().get(i);
        steps.merge(period.time(attempt.startedAt()), 1, Integer::sum);
        if (attempt.freedAt() != null && !(staysOut && i == task.attempts().size() - 1)) {
          steps.merge(period.time(attempt.freedAt()), -1, Integer::sum);
        }
      }
    }
    long end =
        RecordedJobs.cancelledAt(job)
            .or(() -> Optional.ofNullable(job.endedAt()))
            .map(moment -> Math.min(period.end(), period.time(moment)))
            .orElse(period.end());
    steps.putIfAbsent(end, 0);
    int enough = job.gang() ? 1 : job.groups().stream().mapToInt(PastJob.Group::count).sum();
    int notWaiting = 0;
    long countedTo = period.timeOfChange(job.submittedAt());
    long waited = 0;
    for (Map.Entry<Long, Integer> step : steps.headMap(end, true).entrySet()) {
      long next = Math.max(countedTo, step.getKey());
      waited += notWaiting < enough ? next - countedTo : 0;
      countedTo = next;
      notWaiting += step.getValue();
    }
    return waited;
  }
}
