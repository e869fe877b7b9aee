package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Guarantees;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.List;

/**
 * The rules under which a victim goes back to waiting: guarantee, priority, fair share, and being a
 * scavenger.
 */
final class EvictionPolicy implements PreemptionPolicy {
  /**
   * A task displaced this often stops no task that was ever displaced. Then each preemption uses up
   * something finite, so even guarantees that chase each other in a ring come to rest.
   */
  private static final int MOST_COMEBACKS = 3;

  private static final double ROUNDING = 1e-9;

  private final Cluster cluster;
  private final List<PreemptionRule> rules;
  private final ActiveJob claimant;
  private final Ask ask;
  private final Reservations reservations;
  private final Tally total;
  private final Shortfall shortfall;
  private final boolean comebacksSpent;

  EvictionPolicy(
      Cluster cluster,
      ActiveJob claimant,
      Ask ask,
      Shortfall shortfall,
      Reservations reservations) {
    this.ask = ask;
    this.reservations = reservations;
    this.cluster = cluster;
    this.rules = cluster.config().preemptionRules();
    this.claimant = claimant;
    this.total = ask.total();
    this.shortfall = shortfall;
    this.comebacksSpent =
        claimant.tasks().displacementsOfNext(ask.needs().getFirst().group()) >= MOST_COMEBACKS;
  }

  /** A cheap test that fails for most jobs that these rules cannot help. */
  static boolean hasGrounds(Cluster cluster, ActiveJob job, Ask ask) {
    return hasGrounds(
        cluster,
        job.leaf(),
        job.priority(),
        cluster.attempts().anyBut(job.queueUser()),
        ask.total());
  }

  static boolean hasGrounds(
      Cluster cluster, Queue leaf, int priority, boolean othersRun, Tally total) {
    List<PreemptionRule> rules = cluster.config().preemptionRules();
    return ((rules.contains(PreemptionRule.FAIR_SHARE)
                || (rules.contains(PreemptionRule.GUARANTEE) && leaf.isCovered(total)))
            && othersRun)
        || (rules.contains(PreemptionRule.PRIORITY) && leaf.runsAnyBelow(priority))
        || cluster.queues().isScavenging();
  }

  @Override
  public boolean concerns(QueueUser queueUser) {
    if (queueUser.leaf().isScavenger()) {
      return true;
    }
    List<Queue> ours = claimant.leaf().sideAgainst(queueUser.leaf());
    boolean byRight =
        ours.isEmpty()
            ? rules.contains(PreemptionRule.PRIORITY)
                && queueUser.leaf().runsAnyBelow(claimant.priority())
            : rules.contains(PreemptionRule.GUARANTEE) && Guarantees.cover(ours, total);
    return queueUser.leaf().terms().preemptible()
        && (byRight
            || (rules.contains(PreemptionRule.FAIR_SHARE)
                && staysAhead(queueUser, new Tally(), new Trial(cluster))));
  }

  @Override
  public BitSet scope(Demand demand) {
    return shortfall.scope(demand);
  }

  @Override
  public Ruling rule(Victim victim, Trial trial) {
    if (!victim.job.leaf().terms().preemptible()) {
      return Ruling.Protection.NOT_PREEMPTIBLE;
    }
    if (victim.job.leaf().isScavenger()) {
      // One that is too young counts too, and the claim waits for it, so that no other task dies in
      // its place.
      return trial.breaksBudget(victim)
          ? Ruling.Protection.BUDGET
          : new Ruling.Allowed(PreemptionRule.SCAVENGER);
    }
    Ruling ruling = Ruling.Protection.NO_RULE;
    for (PreemptionRule rule : rules) {
      Ruling next = under(rule, victim, trial);
      if (next instanceof Ruling.Allowed) {
        if (trial.breaksBudget(victim)) {
          return Ruling.Protection.BUDGET;
        }
        if (comebacksSpent && victim.wasDisplaced()) {
          return Ruling.Protection.DISPLACED_BEFORE;
        }
        return victim.isTooYoung(cluster) ? Ruling.Protection.TOO_YOUNG : next;
      }
      ruling = ruling == Ruling.Protection.NO_RULE ? next : ruling;
    }
    return ruling;
  }

  private Ruling under(PreemptionRule rule, Victim victim, Trial trial) {
    return switch (rule) {
      case GUARANTEE -> guarantee(victim, trial);
      case PRIORITY ->
          victim.job.leaf().equals(claimant.leaf()) && victim.job.priority() < claimant.priority()
              ? new Ruling.Allowed(rule)
              : Ruling.Protection.NO_RULE;
      case FAIR_SHARE -> fairShare(victim, trial);
      case DEFRAGMENTATION, SCAVENGER -> Ruling.Protection.NO_RULE;
    };
  }

  private Ruling guarantee(Victim victim, Trial trial) {
    List<Queue> ours = claimant.leaf().sideAgainst(victim.job.leaf());
    if (!Guarantees.cover(ours, total)) {
      return Ruling.Protection.NO_RULE;
    }
    BitSet owed = owed(ours, victim);
    if (owed.isEmpty()) {
      return Ruling.Protection.NO_RULE;
    }
    return shields(victim.job.leaf().sideAgainst(claimant.leaf()), owed, victim.held, 0, trial)
        ? Ruling.Protection.COVERED
        : new Ruling.Allowed(PreemptionRule.GUARANTEE);
  }

  /** What the claimant lacks where the victim is, and its side is guaranteed. */
  private BitSet owed(List<Queue> ours, Victim victim) {
    BitSet owed = Guarantees.owed(ours, Account::counted, total);
    owed.and(shortfall.at(victim));
    return owed;
  }

  /** The queue whose guarantee a victim of that rule gives way to. */
  Queue guarantor(Victim victim) {
    List<Queue> ours = claimant.leaf().sideAgainst(victim.job.leaf());
    BitSet owed = owed(ours, victim);
    return ours.stream()
        .filter(queue -> !queue.guarantee().among(owed).isEmpty())
        .findFirst()
        .orElseThrow();
  }

  /** Whether a guarantee on this side that names one of the slots covers the task. */
  private static boolean shields(
      List<Queue> side, BitSet slots, Tally task, int times, Trial trial) {
    for (Queue queue : side) {
      if (queue.covers(trial.counted(queue.account()), task, times)
          && !queue.guarantee().among(slots).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private Ruling fairShare(Victim victim, Trial trial) {
    QueueUser theirs = victim.job.queueUser();
    List<Queue> theirSide = theirs.leaf().sideAgainst(claimant.leaf());
    boolean outranks =
        theirSide.isEmpty()
            && victim.job.priority() > claimant.priority()
            && cluster.config().grantsPriority(claimant.leaf().terms());
    if (outranks || !staysAhead(theirs, victim.held, trial)) {
      return Ruling.Protection.NO_RULE;
    }
    if ((theirSide.isEmpty() ? List.of(theirs.leaf()) : theirSide)
        .stream().anyMatch(queue -> queue.covers(trial.counted(queue.account()), victim.held, 0))) {
      return Ruling.Protection.COVERED;
    }
    return victim.wasDisplaced()
        ? Ruling.Protection.DISPLACED_BEFORE
        : new Ruling.Allowed(PreemptionRule.FAIR_SHARE);
  }

  /**
   * Whether their weighted share, less what they lose, is at least the claimant's with its task.
   */
  private boolean staysAhead(QueueUser theirs, Tally lost, Trial trial) {
    List<Queue> theirSide = theirs.leaf().sideAgainst(claimant.leaf());
    if (theirSide.isEmpty()) {
      return !theirs.equals(claimant.queueUser())
          && share(theirs.own(), lost, -1, trial)
              >= share(claimant.queueUser().own(), total, 1, trial) - ROUNDING;
    }
    Queue ours = claimant.leaf().sideAgainst(theirs.leaf()).getFirst();
    return share(theirSide.getFirst().account(), lost, -1, trial)
            * ours.weight()
            / theirSide.getFirst().weight()
        >= share(ours.account(), total, 1, trial) - ROUNDING;
  }

  private double share(Account account, Tally change, int sign, Trial trial) {
    Tally after = trial.counted(account).copy();
    after.add(change, sign);
    return after.dominantShare(cluster.nodes().liveCapacity());
  }

  @Override
  public boolean accepts(Trial trial, Placement placement) {
    // Taking a scavenger's room is as taking free room, and gives no right to what is kept for
    // others.
    if (trial.stopsOnlyScavengers()) {
      return reservations.spares(claimant, ask, placement);
    }
    return trial.with(
        placement,
        () -> trial.stopped().keySet().stream().noneMatch(victim -> couldClaimBack(victim, trial)));
  }

  /** Whether the victim, once the claimant has its room, would be owed that room itself. */
  private boolean couldClaimBack(Victim victim, Trial trial) {
    List<Queue> theirSide = victim.job.leaf().sideAgainst(claimant.leaf());
    if (theirSide.isEmpty()
        || victim.job.leaf().isScavenger()
        || !rules.contains(PreemptionRule.GUARANTEE)
        || !claimant.leaf().terms().preemptible()) {
      return false;
    }
    BitSet owed = Guarantees.owed(theirSide, trial::counted, victim.held);
    if (owed.isEmpty()) {
      return false;
    }
    BitSet lacking = new BitSet();
    for (ActiveAttempt attempt : victim.attempts) {
      KnownNode node = attempt.seat().node();
      Demand demand = victim.job.demand(attempt.group());
      if (demand.copies(trial.room(node)) == 0) {
        lacking.or(demand.scarce(node, trial.room(node)));
      }
    }
    for (Account account : shortfall.limits()) {
      if (account.includes(victim.job.queueUser())) {
        Tally use = trial.use(account).copy();
        use.add(total, 1);
        lacking.or(account.exceeded(use, victim.held));
      }
    }
    owed.and(lacking);
    return !owed.isEmpty()
        && !shields(claimant.leaf().sideAgainst(victim.job.leaf()), owed, total, 1, trial);
  }
}
