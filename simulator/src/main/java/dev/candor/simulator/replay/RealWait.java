package dev.candor.simulator.replay;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.JobOptions;
import dev.candor.model.task.TaskList;
import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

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
    TaskList tasks = RecordedJobs.tasks(job);
    BitSet endedInARun = new BitSet();
    for (RecordedTask task : RecordedTask.allOf(job)) {
      boolean staysOut =
          !job.gang()
              && (task.end() != null
                  || task.attempts().getLast().termination() == Termination.CANCELLED);
      endedInARun.set(tasks.countBelow(task.number()), staysOut);
      for (int i = 0; i < task.attempts().size(); i++) {
        PastAttempt attempt = task.attempts().get(i);
        steps.merge(period.time(attempt.startedAt()), 1, Integer::sum);
        if (attempt.freedAt() != null && !(staysOut && i == task.attempts().size() - 1)) {
          steps.merge(period.time(attempt.freedAt()), -1, Integer::sum);
        }
      }
    }
    addCancelled(
        job, tasks, endedInARun, (at, count) -> steps.merge(period.time(at), count, Integer::sum));
    long end =
        RecordedJobs.cancelledAt(job)
            .or(() -> gaveUpAt(job))
            .or(() -> Optional.ofNullable(job.endedAt()))
            .map(moment -> Math.min(period.end(), period.time(moment)))
            .orElse(period.end());
    steps.putIfAbsent(end, 0);
    int enough = job.gang() ? 1 : tasks.size();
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

  /** Nothing of a job waits once it has reached its max_failures. */
  private static Optional<Instant> gaveUpAt(PastJob job) {
    return Optional.ofNullable(JobOptions.of(job.options()).maxFailures())
        .flatMap(
            most ->
                RecordedTask.allOf(job).stream()
                    .filter(task -> task.end() != null && task.end() != Termination.SUCCEEDED)
                    .map(task -> task.attempts().getLast().freedAt())
                    .filter(Objects::nonNull)
                    .sorted()
                    .skip(most - 1L)
                    .findFirst());
  }

  /**
   * Tells how many waiting tasks each cancel took away.
   *
   * @param over the positions of those that are accounted for
   */
  private static void addCancelled(
      PastJob job, TaskList tasks, BitSet over, BiConsumer<Instant, Integer> add) {
    for (JobAction action : job.actions()) {
      String ranges = action.tasks();
      if (ranges != null) {
        int before = over.cardinality();
        for (TaskList.Run run : TaskList.parse(ranges).runs()) {
          over.set(tasks.countBelow(run.first()), tasks.countBelow(run.last() + 1));
        }
        add.accept(action.at(), over.cardinality() - before);
      }
    }
  }
}
