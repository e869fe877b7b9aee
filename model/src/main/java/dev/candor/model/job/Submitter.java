package dev.candor.model.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a job, and from where.
 *
 * @param folder where the tasks run if they have no {@code workdir}
 * @param cluster this cluster's name, if the job came through a federation's router
 * @param inheritance the id of the {@link Inheritance} that came with it
 * @param token the id of the token from which an admin's rights stem
 */
public record Submitter(
    String user,
    boolean admin,
    @Nullable String folder,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String inheritance,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String token) {
  public Submitter(String user, boolean admin, @Nullable String folder) {
    this(user, admin, folder, null);
  }

  public Submitter(String user, boolean admin, @Nullable String folder, @Nullable String cluster) {
    this(user, admin, folder, cluster, null, null);
  }

  public Submitter withFolder(@Nullable String other) {
    return new Submitter(user, admin, other, cluster, inheritance, token);
  }

  public Submitter withInheritance(@Nullable String id) {
    return new Submitter(user, admin, folder, cluster, id, token);
  }

  public Submitter withoutAdminRights() {
    return new Submitter(user, false, folder, cluster, inheritance, null);
  }

  /** The id that the submitter was given for the job with this number. */
  public String idOf(long job) {
    return new JobNaming(cluster).id(job);
  }
}
