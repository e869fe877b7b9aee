package dev.candor.slurm.cluster;

import dev.candor.model.api.JobView;
import java.util.Optional;

/**
 * A job's place in an array whose elements span nodes. Candor has no array of gangs, so each
 * element is a job, and labels tie them together.
 *
 * @param array the id of the first element
 */
public record GangElement(String array, int index) {
  public static final String INDEX = "array_task";

  /** All but the first have it. */
  public static final String ARRAY = "array_job";

  /** Empty for any other job, whatever labels its user gave it. */
  public static Optional<GangElement> of(JobView job) {
    String index = job.labels().getOrDefault(INDEX, "");
    String array = job.labels().getOrDefault(ARRAY, job.id());
    return job.gang() && index.matches("\\d{1,7}") && array.matches("\\d{1,18}")
        ? Optional.of(new GangElement(array, Integer.parseInt(index)))
        : Optional.empty();
  }
}
