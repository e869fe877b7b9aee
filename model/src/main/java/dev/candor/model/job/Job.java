package dev.candor.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An accepted job. Times here and in all stored records are milliseconds since 1970.
 *
 * @param queue the path of its leaf
 * @param spec what runs: as asked, with the queue's defaults and quantum applied
 * @param asked the submitter's own version, where the queue changed it
 * @param after the ids of the jobs that must succeed first
 */
public record Job(
    long id,
    Submitter submitter,
    String queue,
    long submittedAt,
    JobSpec spec,
    @Nullable JobSpec asked,
    List<Long> after) {

  public String user() {
    return submitter.user();
  }

  public Job withSubmitter(Submitter other) {
    return new Job(id, other, queue, submittedAt, spec, asked, after);
  }
}
