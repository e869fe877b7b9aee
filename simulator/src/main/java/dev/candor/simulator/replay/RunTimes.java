package dev.candor.simulator.replay;

import dev.candor.model.history.PastJob;
import dev.candor.simulator.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The work of the runs whose end is known, from which that of the others is guessed. */
final class RunTimes {
  private final Map<String, List<Long>> byJob = new HashMap<>();
  private final Map<String, List<Long>> byUser = new HashMap<>();
  private final List<Long> all = new ArrayList<>();

  RunTimes(List<PastJob> jobs) {
    for (PastJob job : jobs) {
      if (!job.service()) {
        List<Long> work =
            RecordedTask.allOf(job).stream()
                .flatMapToLong(RecordedTask::finishedWork)
                .sorted()
                .boxed()
                .toList();
        byJob.put(job.id(), work);
        byUser.computeIfAbsent(job.user(), _ -> new ArrayList<>()).addAll(work);
        all.addAll(work);
      }
    }
    byUser.values().forEach(Collections::sort);
    Collections.sort(all);
  }

  /**
   * The median of the longer runs of the same job, or else user, or else cluster; with none, all
   * that its time limit allows. A service goes on for ever.
   *
   * @param reached the work that it is known to exceed
   * @param mostInLimit or {@link Scenario#NEVER}
   */
  long guess(PastJob job, long reached, long mostInLimit) {
    if (job.service() || mostInLimit <= reached) {
      return Scenario.NEVER;
    }
    return Stream.of(
            byJob.getOrDefault(job.id(), List.of()),
            byUser.getOrDefault(job.user(), List.of()),
            all)
        .map(sorted -> above(sorted, reached))
        .filter(longer -> !longer.isEmpty())
        .findFirst()
        .map(longer -> Math.min(mostInLimit, longer.get(longer.size() / 2)))
        .orElse(mostInLimit);
  }

  private static List<Long> above(List<Long> sorted, long bound) {
    // A search that never finds its key ends at the first that is larger.
    int first = -1 - Collections.binarySearch(sorted, bound, (work, key) -> work <= key ? -1 : 1);
    return sorted.subList(first, sorted.size());
  }
}
