package dev.candor.scheduler.control;

import dev.candor.model.job.GroupSpec;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.claims.Claims;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.state.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Keeps room for the members of started gangs whose pods are yet to come, and hands it over as they
 * do. What is owed follows from the job's rows, so after a restart it is kept again before anything
 * else starts.
 */
public final class Placeholders {
  private final Cluster cluster;
  private final Claims claims;
  private final Starts starts;

  Placeholders(Cluster cluster, Starts starts) {
    this.cluster = cluster;
    this.claims = cluster.claims();
    this.starts = starts;
  }

  /** Comes before the turns of a pass. */
  public void review() {
    for (ActiveJob job : List.copyOf(cluster.withPlaceholders())) {
      Lifecycle lifecycle = job.lifecycle();
      if (!job.hasStarted()) {
        continue;
      }
      if (cluster.now() >= lifecycle.placeholdersExpire(job)
          || job.isCancelled()
          || lifecycle.isBroken(job)) {
        claims.removeAll(claims.placeholdersOf(job));
        cluster.withPlaceholders().remove(job);
        continue;
      }
      for (int group = 0; lifecycle.isPlaceholder(group); group++) {
        if (cluster.inventory().block(job.demand(group)) == null) {
          review(job, group);
        }
      }
    }
  }

  /** When some room is next given up. */
  public long nextTimeout() {
    long next = ActiveAttempt.NEVER;
    for (ActiveJob job : cluster.withPlaceholders()) {
      next =
          claims.placeholdersOf(job).isEmpty()
              ? next
              : Math.min(next, job.lifecycle().placeholdersExpire(job));
    }
    return next;
  }

  private void review(ActiveJob job, int placeholders) {
    IntPredicate replaces = group -> job.lifecycle().placeholderFor(job, group) == placeholders;
    int owed = owed(job, placeholders, replaces);
    List<ActiveTask> come =
        job.heldBy() != null
            ? List.of()
            : job.tasks()
                .startable()
                .filter(
                    task -> task.state() == ActiveTask.State.READY && replaces.test(task.group()))
                .limit(owed)
                .toList();
    int kept = 0;
    for (Claim claim : List.copyOf(claims.placeholdersOf(job))) {
      if (claim.placement().entries().getFirst().group() != placeholders) {
        continue;
      }
      if (come.isEmpty() && kept < owed && claim.isUsable() && claims.hasRoom(claim)) {
        kept++;
      } else {
        claims.remove(claim);
      }
    }
    // A pod that asks for more than its placeholder may not fit, and then waits for its turn.
    come.forEach(
        task ->
            place(job, task.group())
                // Tasks that are stopping still count against a limit.
                .filter(placement -> job.queueUser().allows(Account::used, placement.total()))
                .ifPresent(placement -> starts.start(job, placement)));
    for (int missing = owed - come.size() - kept; missing > 0; missing--) {
      Placement placement = place(job, placeholders).orElse(null);
      if (placement == null) {
        return;
      }
      starts.keep(job, placement.entries().getFirst());
    }
  }

  /** How many of the group's placeholders no pod has replaced yet. */
  private int owed(ActiveJob job, int placeholders, IntPredicate replaces) {
    List<GroupSpec> groups = job.spec().groups();
    long come =
        IntStream.range(0, groups.size())
            .filter(replaces)
            .map(group -> groups.get(group).count())
            .sum();
    long unplaced =
        job.tasks().unfinished().stream()
            .filter(
                task ->
                    task.attempt() == null
                        && claims.of(task) == null
                        && replaces.test(task.group()))
            .count();
    return (int) Math.max(0, job.lifecycle().placeholders().get(placeholders) - come + unplaced);
  }

  private Optional<Placement> place(ActiveJob job, int group) {
    return Packer.packNow(cluster.nodes(), Ask.one(group, job.demand(group)), claims::unclaimed)
        .filter(placement -> job.queueUser().allows(Account::planned, placement.total()))
        .filter(placement -> cluster.budgets().affords(job, placement));
  }
}
