package dev.candor.simulator.replay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.simulator.report.Report;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A period under the present set-up and under a proposed one. Waits are those of the jobs that both
 * accept, each counted under the queue that it really went to.
 *
 * @param byQueue with the largest change in all waiting first, as is {@code byUser}
 * @param rightSized null unless that was proposed
 */
public record Comparison(
    Side present,
    Side proposed,
    Waits all,
    List<Waits> byQueue,
    List<Waits> byUser,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RightSized rightSized) {

  /** The waits of the jobs whose requests were cut, and of all others. */
  public record RightSized(Waits resized, Waits others) {}

  /**
   * How the cluster as a whole fared.
   *
   * @param stillWaiting the jobs that wait at the period's end; their later waiting is not counted
   * @param displaced the attempts that were stopped to make room, whose work is {@code lost}
   */
  public record Side(
      Map<String, Double> utilizationByResource,
      int stillWaiting,
      long displaced,
      ResourceSeconds lost,
      List<Report.Refused> refused) {
    private static Side of(Report report) {
      return new Side(
          report.utilizationByResource(),
          (int) report.unfinished().stream().filter(job -> job.reason() != null).count(),
          report.displaced(),
          report.lost(),
          report.refused());
    }
  }

  /**
   * The mean wait of some jobs.
   *
   * @param changeSeconds the proposed mean less the present one, by reason
   */
  public record Waits(
      String name,
      int jobs,
      double presentMeanWaitSeconds,
      double proposedMeanWaitSeconds,
      Map<WaitReason, Double> changeSeconds) {
    private static Waits of(
        String name, List<PastJob> jobs, ReplayRun present, ReplayRun proposed) {
      WaitTotals before = present.waited(jobs);
      WaitTotals after = proposed.waited(jobs);
      Map<WaitReason, Double> change = new EnumMap<>(WaitReason.class);
      after
          .minus(before)
          .millis()
          .forEach((reason, millis) -> change.put(reason, ReplayRun.meanSeconds(millis, jobs)));
      return new Waits(
          name,
          jobs.size(),
          ReplayRun.meanSeconds(before.total(), jobs),
          ReplayRun.meanSeconds(after.total(), jobs),
          change);
    }

    /** The reasons whose time changed, the largest change first. */
    public List<Map.Entry<WaitReason, Double>> causes() {
      return changeSeconds.entrySet().stream()
          .filter(part -> ReplayWords.shows(part.getValue()))
          .sorted(Comparator.comparingDouble(part -> -Math.abs(part.getValue())))
          .toList();
    }

    private double wholeChange() {
      return Math.abs(proposedMeanWaitSeconds - presentMeanWaitSeconds) * jobs;
    }
  }

  static Comparison of(
      List<PastJob> all, ReplayRun present, ReplayRun proposed, @Nullable SmallerRequests smaller) {
    List<PastJob> jobs = all.stream().filter(present::accepted).filter(proposed::accepted).toList();
    return new Comparison(
        Side.of(present.report()),
        Side.of(proposed.report()),
        Waits.of("all", jobs, present, proposed),
        by(PastJob::queue, jobs, present, proposed),
        by(PastJob::user, jobs, present, proposed),
        smaller == null
            ? null
            : new RightSized(
                Waits.of(
                    "resized", jobs.stream().filter(smaller::changes).toList(), present, proposed),
                Waits.of(
                    "others",
                    jobs.stream().filter(job -> !smaller.changes(job)).toList(),
                    present,
                    proposed)));
  }

  private static List<Waits> by(
      Function<PastJob, String> name, List<PastJob> jobs, ReplayRun present, ReplayRun proposed) {
    return jobs.stream().collect(Collectors.groupingBy(name)).entrySet().stream()
        .map(some -> Waits.of(some.getKey(), some.getValue(), present, proposed))
        .sorted(
            Comparator.comparingDouble(Waits::wholeChange).reversed().thenComparing(Waits::name))
        .toList();
  }
}
