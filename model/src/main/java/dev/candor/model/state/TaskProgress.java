package dev.candor.model.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished task that has left its group's range. A task on its first attempt needs no such
 * row, since the attempt tells all.
 *
 * @param attempts how many have started
 * @param failures how many retries it has spent; for a service, short runs in a row
 * @param losses how often its node was lost, or was to blame
 * @param displacements how often it made room for another job
 * @param readyAt the end of its retry delay
 * @param group in an open job, where every unfinished task has a row
 * @param pod there, the pod that it stands for
 * @param passes how many of its attempts never ran, since they passed a node over
 * @param order {@code cancelled} or {@code requeued}, if its running attempt was told so. That
 *     holds even if the attempt is stopping for another cause, or ends by itself first
 * @param failedOn the node of its last failure
 */
public record TaskProgress(
    long job,
    int task,
    int attempts,
    int failures,
    int losses,
    int displacements,
    long readyAt,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int group,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String pod,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int passes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Termination order,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String failedOn) {

  /** Of a job that is not open. */
  public TaskProgress(
      long job, int task, int attempts, int failures, int losses, int displacements, long readyAt) {
    this(job, task, attempts, failures, losses, displacements, readyAt, 0, null, 0, null, null);
  }
}
