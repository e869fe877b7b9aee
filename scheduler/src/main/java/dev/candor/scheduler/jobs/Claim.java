package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.nodes.Placement;
import java.util.List;
import java.util.stream.Stream;

/** Room that is being cleared for particular tasks, and is kept for them meanwhile. */
public final class Claim {
  final ActiveJob job;
  final Placement placement;

  /** One for each member of the placement that is no stand-in, in order. */
  final List<ActiveTask> tasks;

  /** The job that the victims make room for. It is another when this claim rehouses a victim. */
  final ActiveJob claimant;

  private final WaitReason reason;
  private final List<ActiveAttempt> victims;

  /** All that was leaving its nodes when it was made, and whose room it may count on. */
  final List<ActiveAttempt> awaited;

  /** For each member, as its demand had them when the claim was made. */
  final List<List<String>> marks;

  Claim(
      Placement placement,
      List<ActiveTask> tasks,
      ActiveJob claimant,
      WaitReason reason,
      List<ActiveAttempt> victims,
      List<ActiveAttempt> awaited) {
    this.job = tasks.isEmpty() ? claimant : tasks.getFirst().job;
    this.marks =
        placement.members().stream().map(member -> job.demand(member.group()).marks()).toList();
    this.placement = placement;
    this.tasks = tasks;
    this.claimant = claimant;
    this.reason = reason;
    this.victims = victims;
    this.awaited = awaited;
  }

  public ActiveJob job() {
    return job;
  }

  WaitReason reason() {
    return reason;
  }

  /** Whether it only keeps a seat for a pod that is yet to come. */
  boolean isKept() {
    return tasks.isEmpty();
  }

  boolean countsOn(ActiveAttempt attempt) {
    return victims.contains(attempt) || awaited.contains(attempt);
  }

  boolean victimsHaveEnded() {
    return victims.stream().allMatch(ActiveAttempt::hasEnded);
  }

  /** The attempts that it still waits for. */
  public Stream<ActiveAttempt> stopping() {
    return Stream.concat(victims.stream(), awaited.stream())
        .distinct()
        .filter(attempt -> !attempt.hasEnded());
  }

  /** The waiting job that others are told the room is kept for. */
  public ActiveJob holder() {
    return claimant.claimed > 0 ? claimant : job;
  }
}
