package dev.candor.scheduler.jobs;

import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import java.util.List;
import java.util.Optional;

/**
 * Keeps room for the members of started gangs whose pods are yet to come, and hands it over as they
 * do. What is owed follows from the job's rows, so after a restart it is kept again before anything
 * else starts.
 */
public final class Keeping {
  private final Cluster cluster;

  public Keeping(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Comes before the turns of a pass. */
  public void review() {
    if (cluster.keepers.isEmpty()) {
      return;
    }
    for (ActiveJob job : List.copyOf(cluster.keepers)) {
      if (job.startedAt == null) {
        continue;
      }
      if (cluster.now() >= job.keepsUntil() || job.cancellation != null || job.isBroken()) {
        List.copyOf(job.kept).forEach(cluster.claims()::remove);
        cluster.keepers.remove(job);
        continue;
      }
      for (int part = 0; part < job.application().places().size(); part++) {
        if (cluster.surroundings().block(job.demand(part)) == null) {
          review(job, part);
        }
      }
    }
  }

  /** When some room is next given up. */
  public long nextTimeout() {
    long next = ActiveAttempt.NEVER;
    for (ActiveJob job : cluster.keepers) {
      next = job.keepsRoom() ? Math.min(next, job.keepsUntil()) : next;
    }
    return next;
  }

  private void review(ActiveJob job, int part) {
    int owed = owed(job, part);
    List<ActiveTask> come =
        job.heldBy != null
            ? List.of()
            : Gathering.able(job)
                .filter(
                    task ->
                        task.state == ActiveTask.State.READY
                            && Gathering.partOf(job, task.group) == part)
                .limit(owed)
                .toList();
    int kept = 0;
    for (Claim claim : List.copyOf(job.kept)) {
      Placement.Member member = claim.placement.members().getFirst();
      if (member.group() != part) {
        continue;
      }
      if (come.isEmpty()
          && kept < owed
          && job.demand(part).usable().get(member.seat().node().index())
          && cluster.claims().hasRoom(claim)) {
        kept++;
      } else {
        cluster.claims().remove(claim);
      }
    }
    // One that asks for more than its stand-in did may not fit, and then waits for its turn.
    Starts starts = new Starts(cluster);
    come.forEach(
        task -> place(job, task.group)
 // Tasks that are stopping still count against a limit.
 .filter(placement -> job.member().limited().stream().allMatch(account -> account.allows(account.used(), placement.total())))
 .ifPresent(placement -> starts.start(job, placement)));
    for (int missing = owed - come.size() - kept; missing > 0; missing--) {
      Placement placement = place(job, part).orElse(null);
      if (placement == null) {
        return;
      }
      starts.keep(job, placement.members().getFirst());
    }
  }

  /** The places of the part that no pod has had yet. */
  private static int owed(ActiveJob job, int part) {
    int owed = job.application().places().get(part);
    for (int group = 0; group < job.spec().groups().size(); group++) {
      owed -= Gathering.partOf(job, group) == part ? job.spec().groups().get(group).count() : 0;
    }
    for (ActiveTask task : job.tasks.values()) {
      owed +=
          task.attempt == null && task.claim == null && Gathering.partOf(job, task.group) == part
              ? 1
              : 0;
    }
    return Math.max(0, owed);
  }

  private Optional<Placement> place(ActiveJob job, int group) {
    return Packer.packNow(
            cluster.nodes(), Ask.one(group, job.demand(group)), cluster.claims()::unclaimed)
        .filter(
            placement ->
                job.member().limited().stream()
                    .allMatch(account -> account.allows(account.planned(), placement.total())));
  }
}
