package dev.candor.server.access;

import dev.candor.model.api.Role;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.Submitter;
import dev.candor.store.StoredToken;
import org.jspecify.annotations.Nullable;

/**
 * Who holds the token that came with a request.
 *
 * @param token the token's id
 * @param cluster this cluster's name, if a federation's router speaks for the user, or sent the
 *     task's job
 * @param parent the submitter of the job whose task is calling, if one is
 */
public record Caller(
    String token, String user, Role role, @Nullable String cluster, @Nullable Submitter parent) {
  /** The header in which a router names the user that it speaks for, percent-encoded. */
  public static final String USER = "Candor-User";

  /** The header with that user's role. */
  public static final String ROLE = "Candor-Role";

  /** A person or a program, and no task. */
  public Caller(String token, String user, Role role, @Nullable String cluster) {
    this(token, user, role, cluster, null);
  }

  /** A task acts as its job's owner, and never as an admin. */
  public static Caller task(AttemptId attempt, Submitter submitter) {
    return new Caller(
        "task:" + attempt, submitter.user(), Role.USER, submitter.cluster(), submitter);
  }

  /** What a task submits runs under the same accounts as the task may. */
  public Submitter submitter(@Nullable String folder) {
    return parent == null
        ? new Submitter(user, isAdmin(), folder, cluster, null, isAdmin() ? token : null)
        : parent.withFolder(folder).withInheritance(null);
  }

  /** A task knows its job by the federation's id, and yet asks the cluster itself. */
  public String localId(String word) {
    return parent == null
        ? word
        : JobId.parse(word)
            .filter(id -> id.cluster().equals(cluster))
            .map(id -> Long.toString(id.number()))
            .orElse(word);
  }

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
