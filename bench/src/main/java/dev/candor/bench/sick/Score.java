package dev.candor.bench.sick;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Blame;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobStatus;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Holds the verdicts against the truth, and adds up what sick nodes have cost. */
final class Score {
  private static final double HOUR = Duration.ofHours(1).toMillis();

  private final Map<AttemptId, Month.Cause> causes = new HashMap<>();
  private final Map<AttemptId, Blame> blames = new HashMap<>();

  /** By job, the tasks whose last attempt a sick node has failed. */
  private final Map<Long, Set<Integer>> hit = new HashMap<>();

  long attempts;
  long lostTasks;
  double lostCoreHours;
  long suspensions;
  long wrongSuspensions;

  void ended(Event.AttemptEnded ended, Month.Cause cause) {
    AttemptId id = ended.attempt().id();
    attempts++;
    if (cause != Month.Cause.NONE) {
      causes.put(id, cause);
    }
    if (cause == Month.Cause.NODE) {
      hit.computeIfAbsent(id.job(), _ -> new HashSet<>()).add(id.task());
      lostCoreHours +=
          (double) ended.attempt().resources().get(Resources.CPU)
              / Resources.WHOLE
              * (double) (ended.at() - ended.attempt().startedAt())
              / HOUR;
    } else if (hit.containsKey(id.job())) {
      hit.get(id.job()).remove(id.task());
    }
  }

  void judged(Event.Judged judged) {
    blames.put(judged.attempt(), judged.verdict().blame());
  }

  /**
   * A task that a node has failed for good loses all of its work, unless it was bound to fail
   * anyway.
   */
  void jobEnded(JobStatus status, Work work) {
    Set<Integer> tasks = hit.remove(status.job().id());
    if (tasks != null && !tasks.isEmpty() && work.flaw() != Work.Flaw.BROKEN) {
      for (int task :
          status.job().spec().options().gang()
              ? status.job().spec().tasks().numbers().boxed().toList()
              : tasks) {
        lostTasks++;
        lostCoreHours += work.cores() * (double) work.lengthOf(task) / HOUR;
      }
    }
  }

  void suspended(boolean sick) {
    suspensions++;
    wrongSuspensions += sick ? 0 : 1;
  }

  /** Of the last verdicts, those with this blame whose true cause passes the test. */
  long count(Blame blame, Predicate<Month.Cause> cause) {
    return blames.entrySet().stream()
        .filter(verdict -> verdict.getValue() == blame && cause.test(causes.get(verdict.getKey())))
        .count();
  }

  /** In percent, how many of those with this blame have this cause. */
  double precision(Blame blame, Month.Cause cause) {
    return 100.0 * (double) count(blame, cause::equals) / (double) count(blame, _ -> true);
  }
}
