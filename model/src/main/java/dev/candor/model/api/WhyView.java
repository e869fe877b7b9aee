package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why a job waits, and what would help. For one that does not wait, the message says how it stands,
 * and the rest but for {@code waitedSeconds} and {@code endings} is null or empty.
 *
 * @param obstacles what it would wait for next, if its reason went away
 * @param notes what else there is to know, such as why no room is kept for it
 * @param blockers the jobs that it waits for, at most twenty
 * @param holders those of the blockers that are running
 * @param position its place among the ready jobs of its queue, from 1; null while it is not ready
 * @param ahead the jobs before it, counted by why they are
 * @param nodes every node, counted under one cause
 * @param estimatedStart from each user's past run times, or else from time limits
 * @param startByLimits if every task runs to its time limit
 * @param forecastMessage why either of those two is missing
 * @param endings its ended attempts, with equal ends grouped
 * @param verdicts its failures, by whose fault they were
 * @param routing given by a federation's router only, for a job that came through one
 */
public record WhyView(
    String job,
    JobState state,
    @Nullable WaitReason reason,
    String message,
    @Nullable String forJob,
    @Nullable Outlook outlook,
    List<Obstacle> obstacles,
    List<String> notes,
    List<String> blockers,
    List<Holder> holders,
    @Nullable Integer position,
    Map<Precedence, Integer> ahead,
    Map<NodeCause, Integer> nodes,
    Map<WaitReason, Double> waitedSeconds,
    @Nullable Instant estimatedStart,
    @Nullable Instant startByLimits,
    @Nullable String forecastMessage,
    List<Remedy> remedies,
    List<Ending> endings,
    List<Verdicts> verdicts,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RoutingView routing) {

  /** An earlier server gives no verdicts. */
  public WhyView {
    verdicts = Objects.requireNonNullElse(verdicts, List.of());
  }

  /**
   * Failures that have the same blame.
   *
   * @param evidence of the latest
   */
  public record Verdicts(Blame blame, long attempts, String evidence) {}

  /** What it takes for the job to start. */
  public enum Outlook implements Coded {
    WAITING_HELPS,
    /** Whoever holds it, or an admin, must release it, or a job that it depends on. */
    NEEDS_RELEASE,
    /** Nodes must come back, or tasks that never end must be stopped. */
    NEEDS_OPERATOR,
    /** Not with these nodes and limits. */
    NEVER
  }

  /** Why one job is ahead of another in their queue. */
  public enum Precedence implements Coded {
    PRIORITY,
    OVERDUE,

    STANDING,
    SHORTER,
    LARGER,
    AGE;

    /** What follows the number of such jobs. */
    public String grounds() {
      return switch (this) {
        case PRIORITY -> "of higher priority";
        case OVERDUE -> "overdue";

        case STANDING -> "whose user has used less";
        case SHORTER -> "expected to be shorter";
        case LARGER -> "larger and so harder to place";
        case AGE -> "older";
      };
    }
  }

  /** A further reason, with its numbers. */
  public record Obstacle(WaitReason reason, String message) {}

  /**
   * A job whose running tasks hold room or allowance that the waiting one lacks.
   *
   * @param latestEnd of those tasks, by their time limits; null if any has none
   */
  public record Holder(
      String job,
      String name,
      String user,
      String queue,
      int tasks,
      Resources resources,
      @Nullable Instant latestEnd) {}

  /**
   * Something that the scheduler has tried on a copy of its state, and that starts the job sooner.
   *
   * @param change the body for {@code PATCH /v1/jobs/ID}; empty if the remedy is not a change to
   *     the job
   * @param command what to type to apply it; null if no command can, as for a node that is down
   * @param release the jobs to release
   * @param resume the nodes to resume
   */
  public record Remedy(
      String message,
      Map<String, Object> change,
      @Nullable String command,
      Instant estimatedStart,
      List<String> release,
      List<String> resume,
      boolean needsAdmin) {
    /** An earlier server gives neither list. */
    public Remedy {
      release = Objects.requireNonNullElse(release, List.of());
      resume = Objects.requireNonNullElse(resume, List.of());
    }
  }

  /**
   * Attempts that ended alike.
   *
   * @param nodes the first few on which they ran, out of {@code nodeCount}
   * @param message of the latest; null if the caller may not read it
   * @param forJob the job that displaced the latest
   */
  public record Ending(
      Termination termination,
      long attempts,
      List<String> nodes,
      int nodeCount,
      @Nullable String message,
      @Nullable String forJob) {}

  /** For a job that does not wait. */
  public static WhyView notWaiting(JobStatus status, JobNaming naming) {
    TaskCounts tasks = status.tasks();
    String state =
        switch (status.state()) {
          case WAITING, RUNNING ->
              "no task is waiting, and %s of %s %s running"
                  .formatted(tasks.running(), tasks.total(), tasks.running() == 1 ? "is" : "are");
          case SUCCEEDED, FAILED -> "it " + status.state().code();
          case CANCELLED -> "it was cancelled";
        };
    String message =
        status.cause() == null ? state : state + ": " + naming.words(status.cause().explanation());
    return new WhyView(
        Long.toString(status.job().id()),
        status.state(),
        null,
        message,
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        null,
        Map.of(),
        Map.of(),
        status.waited().seconds(),
        null,
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        null);
  }

  public WhyView withEndings(List<Ending> endings, List<Verdicts> verdicts) {
    return new WhyView(
        job,
        state,
        reason,
        message,
        forJob,
        outlook,
        obstacles,
        notes,
        blockers,
        holders,
        position,
        ahead,
        nodes,
        waitedSeconds,
        estimatedStart,
        startByLimits,
        forecastMessage,
        remedies,
        endings,
        verdicts,
        routing);
  }
}
