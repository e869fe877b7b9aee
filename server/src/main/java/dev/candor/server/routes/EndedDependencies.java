package dev.candor.server.routes;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobSpec;
import dev.candor.model.state.EndedJob;
import dev.candor.model.text.Message;
import dev.candor.scheduler.Refusal;
import dev.candor.server.http.ApiFailure;
import dev.candor.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds out what became of the ended jobs that new ones depend on, since the scheduler has
 * forgotten those.
 */
record EndedDependencies(JobLookup jobs, List<JobSpec> specs, Lines lines) {
  /** Where a job's key stands in the request's body. */
  interface Lines {
    int of(int job, String key);
  }

  <T> T giveTo(Function<Map<Long, EndedJob>, T> submit) {
    Map<Long, EndedJob> ended = read();
    while (true) {
      try {
        return submit.apply(ended);
      } catch (Refusal refusal) {
        // A dependency may have ended since we looked. If so, the store has it by now.
        Map<Long, EndedJob> known = ended;
        if (refusal.kind() == Refusal.Kind.UNKNOWN_DEPENDENCY) {
          ended = read();
        }
        if (ended.size() == known.size()) {
          if (refusal.kind() == Refusal.Kind.UNKNOWN_DEPENDENCY) {
            refusePruned(refusal.job(), ended.keySet());
          }
          throw ApiFailure.of(refusal, lines.of(refusal.job(), refusal.key()));
        }
      }
    }
  }

  private void refusePruned(int job, Set<Long> ended) {
    for (Dependency dependency : specs.get(job).after()) {
      String word = dependency.job();
      String key = dependency.condition().key();
      if (JobLookup.isId(word)
          && !ended.contains(Long.valueOf(word))
          && jobs.store().wasPruned(Long.parseLong(word))) {
        throw new ApiFailure(
            400,
            Message.join(
                jobs.pruned(Long.parseLong(word)),
                ", so whether it succeeded is not known; leave it out of ",
                key),
            lines.of(job, key),
            null);
      }
    }
  }

  private Map<Long, EndedJob> read() {
    Map<Long, Boolean> taskByTask = new HashMap<>();
    specs.stream()
        .flatMap(job -> job.after().stream())
        .filter(other -> JobLookup.isId(other.job()))
        .forEach(
            other ->
                taskByTask.merge(
                    Long.valueOf(other.job()),
                    other.condition() == Dependency.Condition.EACH || other.task() != null,
                    Boolean::logicalOr));
    Map<Long, EndedJob> ended = new HashMap<>();
    if (!taskByTask.isEmpty()) {
      Store store = jobs.store();
      store
          .endedJobs(taskByTask.keySet())
          .forEach(
              (id, status) ->
                  ended.put(
                      id,
                      taskByTask.getOrDefault(id, false)
                          ? EndedJob.of(status, () -> store.succeededTasks(id))
                          : EndedJob.of(status)));
    }
    return ended;
  }
}
