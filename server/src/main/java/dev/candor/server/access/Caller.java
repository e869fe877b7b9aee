package dev.candor.server.access;

import dev.candor.model.access.CallerView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.Submitter;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.model.people.Namespaces;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.server.loop.AccessCommands;
import dev.candor.store.StoredToken;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds the token that came with a request.
 *
 * @param token the token's id
 * @param cluster this cluster's name, if a federation's router speaks for the user, or sent the
 *     task's job
 * @param parent the submitter of the job whose task is calling, if one is
 * @param held the token, unless a task is calling or a router speaks
 */
public record Caller(
    String token,
    String user,
    Role role,
    @Nullable String cluster,
    @Nullable Submitter parent,
    @Nullable StoredToken held) {
  /** The header in which a router names the user that it speaks for, percent-encoded. */
  public static final String USER = "Candor-User";

  /** The header with that user's role. */
  public static final String ROLE = "Candor-Role";

  /** The header with what was attested of their groups, as JSON in URL-safe Base64. */
  public static final String GROUPS = "Candor-Groups";

  /** A person or a program, and no task. */
  public Caller(String token, String user, Role role, @Nullable String cluster) {
    this(token, user, role, cluster, null, null);
  }

  /** A task acts as its job's owner, and never as an admin. */
  public static Caller task(AttemptId attempt, Submitter submitter) {
    return new Caller(
        "task:" + attempt, submitter.user(), Role.USER, submitter.cluster(), submitter, null);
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
    return new Caller(token.id(), token.user(), token.role(), null, null, token);
  }

  public @Nullable Attestation groups() {
    return held == null ? null : held.groups();
  }

  /** With what its token says of its groups, and nothing that only a cluster knows. */
  public CallerView view() {
    Attestation groups = groups();
    return view(
        new AccessCommands.Profile(
            groups == null ? List.of() : groups.groups(), List.of(), List.of()));
  }

  public CallerView view(AccessCommands.Profile profile) {
    StoredToken.Origin origin = held == null ? null : held.origin();
    Long expiresAt = held == null ? null : held.expiresAt();
    return new CallerView(
        user,
        role,
        parent != null ? Means.TASK : held == null ? Means.TOKEN : held.means(),
        origin == null || origin.via() == null ? token.replaceFirst("^task:", "") : origin.via(),
        parent == null ? token : null,
        expiresAt == null ? null : Instant.ofEpochMilli(expiresAt),
        profile.groups(),
        mayAdministerQueues() ? profile.administers() : List.of(),
        profile.noticesTo());
  }

  /** A task acts for its user's own jobs, and no others. */
  public boolean mayAdministerQueues() {
    return role == Role.USER && parent == null;
  }

  /** An admin's job may run as root, which a namesake with a lesser role must not get into. */
  public boolean mayEnter(Job job) {
    return owns(job)
        && (!job.submitter().admin() || isAdmin() || (parent != null && parent.admin()));
  }

  public JobNaming naming() {
    return new JobNaming(cluster);
  }

  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  /** Whether it may change the job, and read its commands, environment, folders and output. */
  public boolean owns(Job job) {
    // A job of pods in the store may bear its namespace's bare name.
    return isAdmin()
        || (owns(job.user())
            && (Lifecycle.of(job.spec()).ownsTasks() || Namespaces.isUser(job.user())));
  }

  /** The same for any job of this user's. */
  public boolean owns(String owner) {
    return isAdmin() || (role == Role.USER && user.equals(owner));
  }
}
