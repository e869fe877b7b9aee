package dev.candor.model.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a job, and from where.
 *
 * @param folder where the tasks run if they have no {@code workdir} and the node has it
 * @param cluster this cluster's name, if the job came through a federation's router
 */
public record Submitter(
    String user,
    boolean admin,
    @Nullable String folder,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {
  public Submitter(String user, boolean admin, @Nullable String folder) {
    this(user, admin, folder, null);
  }

  /** The id that the submitter was given for the job with this number. */
  public String idOf(long job) {
    return cluster == null ? Long.toString(job) : new JobId(cluster, job).toString();
  }
}
