package dev.candor.scheduler.claims;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.Placement;
import java.util.List;
import java.util.stream.Stream;

/** Room that is being cleared for particular tasks, and is kept for them meanwhile. */
public final class Claim {
  private final ActiveJob job;
  private final Placement placement;
  private final List<ActiveTask> tasks;

  /** The job that the victims make room for. It is another when this claim moves a victim. */
  private final ActiveJob claimant;

  private final WaitReason reason;
  private final List<ActiveAttempt> victims;
  private final List<ActiveAttempt> awaited;
  private final List<List<String>> marks;

  public Claim(
      Placement placement,
      List<ActiveTask> tasks,
      ActiveJob claimant,
      WaitReason reason,
      List<ActiveAttempt> victims,
      List<ActiveAttempt> awaited) {
    this.job = tasks.isEmpty() ? claimant : tasks.getFirst().job();
    this.marks =
        placement.entries().stream().map(member -> job.demand(member.group()).marks()).toList();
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

  public Placement placement() {
    return placement;
  }

  /** One for each member of the placement that is no placeholder, in order. */
  public List<ActiveTask> tasks() {
    return tasks;
  }

  public WaitReason reason() {
    return reason;
  }

  /** All that was leaving its nodes when it was made, and whose room it may count on. */
  List<ActiveAttempt> awaited() {
    return awaited;
  }

  /** For each member, as its demand had them when the claim was made. */
  List<List<String>> marks() {
    return marks;
  }

  /** Whether it only keeps a seat for a pod that is yet to come. */
  public boolean isPlaceholder() {
    return tasks.isEmpty();
  }

  /** Whether it is the next seat of a victim. */
  public boolean isMove() {
    return !claimant.equals(job);
  }

  public boolean countsOn(ActiveAttempt attempt) {
    return victims.contains(attempt) || awaited.contains(attempt);
  }

  public boolean victimsHaveEnded() {
    return victims.stream().allMatch(ActiveAttempt::hasEnded);
  }

  /** Whether the job may still use each of its nodes. */
  public boolean isUsable() {
    return placement.entries().stream()
        .allMatch(member -> job.demand(member.group()).usable().get(member.seat().node().index()));
  }

  /** The attempts that it still waits for. */
  public Stream<ActiveAttempt> stopping() {
    return Stream.concat(victims.stream(), awaited.stream())
        .distinct()
        .filter(attempt -> !attempt.hasEnded());
  }

  /** The waiting job that others are told the room is kept for. */
  public ActiveJob holder() {
    return claimant.tasks().claimed() > 0 ? claimant : job;
  }
}
