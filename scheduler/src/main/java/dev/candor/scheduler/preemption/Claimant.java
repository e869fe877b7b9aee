package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that decides whom a blocked job may stop. What no configured rule or limit looks at is left
 * out, so that one search speaks for as many jobs as it can.
 *
 * @param user null if the leaf's users are all alike
 * @param kept whether a reservation keeps it from room that is free
 */
record Claimant(
    Queue leaf,
    @Nullable String user,
    Ask ask,
    int priority,
    int displacements,
    boolean kept,
    boolean mayMove,
    long span) {

  static Claimant of(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    List<PreemptionRule> rules = cluster.config().preemptionRules();
    boolean shares = rules.contains(PreemptionRule.FAIR_SHARE);
    boolean kept = obstacle instanceof Obstacle.Reserved reserved && reserved.moment() != null;
    boolean mayMove = DefragmentationPolicy.hasGrounds(cluster, obstacle);
    return new Claimant(
        job.leaf(),
        shares || mayMove || job.queueUser().hasOwnLimit() ? job.queueUser().user() : null,
        obstacle.ask(),
        (shares || rules.contains(PreemptionRule.PRIORITY))
                && cluster.config().grantsPriority(job.leaf().terms())
            ? job.priority()
            : 0,
        job.tasks().displacementsOfNext(obstacle.ask().needs().getFirst().group()),
        kept,
        mayMove,
        kept || mayMove || cluster.queues().isScavenging() ? job.span() : 0);
  }
}
