package dev.candor.server.access;

import dev.candor.model.api.Role;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobNaming;
import dev.candor.store.StoredToken;
import org.jspecify.annotations.Nullable;

/**
 * Who holds the token that came with a request.
 *
 * @param token the token's id
 * @param cluster this cluster's name, if a federation's router speaks for the user
 */
public record Caller(String token, String user, Role role, @Nullable String cluster) {
  /** The header in which a router names the user that it speaks for, percent-encoded. */
  public static final String USER = "Candor-User";

  /** The header with that user's role. */
  public static final String ROLE = "Candor-Role";

  public static Caller holding(StoredToken token) {
    return new Caller(token.id(), token.user(), token.role(), null);
  }

  public JobNaming naming() {
    return new JobNaming(cluster);
  }

  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  /** Whether it may change the job, and read its commands, environment, folders and output. */
  public boolean owns(Job job) {
    return owns(job.user());
  }

  /** The same for any job of this user's. */
  public boolean owns(String owner) {
    return isAdmin() || (role == Role.USER && user.equals(owner));
  }
}
