package dev.candor.cli.run;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Failure;
import dev.candor.cli.jobs.JobWords;
import dev.candor.model.api.JobView;
import dev.candor.model.job.WaitReason;
import java.util.List;

/**
 * Notices that jobs will wait for ever on a cluster that nobody else can change, as that of {@code
 * --local}.
 */
final class Deadlock {
  private List<Object> before = List.of();

  /** Throws if the server has said, on accepting a job, that it can never start. */
  static void checkAccepted(List<JobView> jobs) {
    for (JobView job : jobs) {
      if (!job.warnings().isEmpty()) {
        throw failure(job, String.join("; ", job.warnings()));
      }
    }
  }

  /**
   * Throws if nothing runs and nothing is on its way. The jobs are read one after another, so that
   * is believed only when two rounds in a row show the same.
   */
  void check(List<JobView> jobs) {
    List<JobView> live = jobs.stream().filter(job -> !job.state().hasEnded()).toList();
    boolean still =
        live.stream()
            .allMatch(
                job ->
                    job.tasks().running() == 0
                        && job.waiting() != null
                        && job.waiting().reason().has(WaitReason.Trait.OUTLASTS_IDLENESS));
    List<Object> now =
        still
            ? live.stream()
                .<Object>map(
                    job -> List.of(job.id(), job.terminations(), requireNonNull(job.waiting())))
                .toList()
            : List.of();
    if (!now.isEmpty() && now.equals(before)) {
      for (JobView job : live) {
        JobView.Waiting waiting = requireNonNull(job.waiting());
        if (waiting.reason() != WaitReason.DEPENDENCY) {
          throw failure(job, "it can never start here: " + waiting.message());
        }
      }
    }
    before = now;
  }

  private static Failure failure(JobView job, String cause) {
    boolean hasImage = job.groups().stream().anyMatch(group -> group.image() != null);
    return new Failure(
        "%s: %s; %sask for less, or change the local cluster with --resources or --config"
            .formatted(
                JobWords.title(job), cause, hasImage ? "check that Podman or Docker works, " : ""));
  }
}
