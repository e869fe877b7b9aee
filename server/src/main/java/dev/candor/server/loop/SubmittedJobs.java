package dev.candor.server.loop;

import dev.candor.model.job.JobStatus;
import dev.candor.scheduler.Inspector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Submitted jobs. Those that are missing from the maps have ended.
 *
 * @param warnings why a job can never start as things stand
 */
public record SubmittedJobs(
    List<Long> ids, Map<Long, JobStatus> live, Map<Long, List<String>> warnings) {

  public static SubmittedJobs of(List<Long> ids, Inspector inspector) {
    Map<Long, JobStatus> live = new HashMap<>();
    Map<Long, List<String>> warnings = new HashMap<>();
    for (long id : ids) {
      inspector
          .status(id)
          .ifPresent(
              status -> {
                live.put(id, status);
                warnings.put(id, inspector.warnings(id));
              });
    }
    return new SubmittedJobs(ids, live, warnings);
  }
}
