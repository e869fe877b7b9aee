package dev.candor.server.access;

import dev.candor.model.api.Role;
import dev.candor.model.job.Job;

/**
 * Who holds the token that came with a request.
 *
 * @param token the token's id
 */
public record Caller(String token, String user, Role role) {
  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  /** Whether it may change the job, and read its commands, environment, folders and output. */
  public boolean owns(Job job) {
    return isAdmin() || (role == Role.USER && user.equals(job.user()));
  }
}
