package dev.candor.scheduler.preemption;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Quantities;
import dev.candor.scheduler.backlog.Cohort;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Sleepers;
import dev.candor.scheduler.control.Starts;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Pool;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes claims: decides whether a blocked job may take room, whose, and tells them why. */
public final class Preemptor {
  private final Cluster cluster;
  private final Reservations reservations;
  private final LongConsumer wakeAt;
  private final SearchThrottle throttle;

  /** {@code mover} is set only for defragmentation, where a job may not move its own tasks. */
  private record Search(
      Claimant claimant, @Nullable ActiveJob mover, boolean lacksRoom, Set<Account> limits) {}

  private final Map<Search, List<VictimCandidates>> tiers = new HashMap<>();

  /** For each job that attempts are leaving for, the rule of the first. Null until it is asked. */
  private @Nullable Map<Long, PreemptionRule> earlierRules;

  /** At how many users and attempts the search that is under way has looked. */
  private int looks;

  /** When the first victim that this pass has found too young will be old enough. */
  private long matures = ActiveAttempt.NEVER;

  /** {@code wakeAt} hears of each moment at which the mere passing of time may allow a claim. */
  public Preemptor(
      Cluster cluster, Reservations reservations, SearchThrottle throttle, LongConsumer wakeAt) {
    this.cluster = cluster;
    this.reservations = reservations;
    this.throttle = throttle;
    this.wakeAt = wakeAt;
  }

  /** Whether a search for victims is worth making now for some job of the shape. */
  public boolean mayClaim(Shape shape, Obstacle obstacle) {
    return hasGrounds(cluster, shape.first(), obstacle)
        && (isDue(shape.first(), obstacle)
            || ((obstacle instanceof Obstacle.Reserved || cluster.queues().isScavenging())
                && isDue(shape.shortest(), obstacle)));
  }

  /** Whether a shorter job than this one might stop scavengers, and end before some reservation. */
  public boolean favoursShorter(Turn turn) {
    return cluster.queues().isScavenging()
        && !turn.job().leaf().isScavenger()
        && turn.shape().shortest().span() < turn.job().span();
  }

  private boolean isDue(ActiveJob job, Obstacle obstacle) {
    long due = dueAt(cluster, job);
    if (due > cluster.now()) {
      wakeAt.accept(due);
      return false;
    }
    return throttle.allows(Claimant.of(cluster, job, obstacle), cluster);
  }

  /** False if no job of the cohort has any. */
  public boolean hasGrounds(Cohort cohort, Obstacle obstacle) {
    return hasGrounds(
        cluster,
        cohort.sampleUser(),
        cohort.needsJobSlot(),
        cohort.highestPriority(),
        true,
        obstacle);
  }

  /** False if none of them has any. */
  public boolean mayHaveGrounds(Sleepers sleepers) {
    Queue leaf = sleepers.sample().queueUser().leaf();
    return !leaf.isScavenger()
        && (cluster.config().preemptionRules().contains(PreemptionRule.DEFRAGMENTATION)
            || EvictionPolicy.hasGrounds(
                cluster, leaf, sleepers.highestPriority(), true, sleepers.least()));
  }

  static boolean hasGrounds(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    return hasGrounds(
        cluster,
        job.queueUser(),
        requireNonNull(cluster.shapes().of(job)).key().needsJobSlot(),
        job.priority(),
        cluster.attempts().anyBut(job.queueUser()),
        obstacle);
  }

  private static boolean hasGrounds(
      Cluster cluster,
      QueueUser queueUser,
      boolean needsJobSlot,
      int priority,
      boolean othersRun,
      Obstacle obstacle) {
    // No victim can give a place among the running jobs, nor allowance that is free but promised.
    boolean capped =
        needsJobSlot && queueUser.limited().stream().anyMatch(account -> account.spareJobs() < 1);
    boolean promised =
        obstacle instanceof Obstacle.Reserved reserved
            && reserved.moment() != null
            && reserved.allowance() != null;
    return !capped
        && !queueUser.leaf().isScavenger()
        && !promised
        && !obstacle.ask().neverPreempts()
        && (DefragmentationPolicy.hasGrounds(cluster, obstacle)
            || EvictionPolicy.hasGrounds(
                cluster, queueUser.leaf(), priority, othersRun, obstacle.ask().total()))
        && obstacle.yieldsToEnds();
  }

  static long dueAt(Cluster cluster, ActiveJob job) {
    return job.readySince(cluster.now()) + cluster.config().preemptionAfter().toMillis();
  }

  /**
   * Claims room for the ask that the obstacle stopped, if the rules allow.
   *
   * @return everyone whose share changed, or nobody if there is no claim
   */
  public List<QueueUser> claim(
      ActiveJob job, Obstacle obstacle, boolean needsJobSlot, Starts starts) {
    if (!hasGrounds(cluster, job, obstacle) || !isDue(job, obstacle)) {
      return List.of();
    }
    Ask ask = obstacle.ask();
    Claimant claimant = Claimant.of(cluster, job, obstacle);
    // A job that a reservation keeps from free room must find its victims elsewhere.
    Shortfall shortfall =
        new Shortfall(
            cluster,
            job,
            ask,
            claimant.kept() ? reservations.unreserved(job, ask) : Demand::usable);
    if (shortfall.isNothing() && !earlierRules().containsKey(job.id())) {
      // Enough is leaving already, and none of it for this job: it goes to the first in line.
      throttle.found(claimant);
      return List.of();
    }
    DefragmentationPolicy defragmentation =
        new DefragmentationPolicy(cluster, job, ask, reservations);
    looks = cluster.attempts().queueUsers().size();
    Optional<VictimSearch.Plan> moves =
        claimant.mayMove()
            ? plan(
                job,
                defragmentation,
                shortfall,
                new Search(claimant, job, shortfall.lacksRoom(), shortfall.limits()))
            : Optional.empty();
    EvictionPolicy eviction = new EvictionPolicy(cluster, job, ask, shortfall, reservations);
    Optional<VictimSearch.Plan> evictions =
        EvictionPolicy.hasGrounds(cluster, job, ask)
            ? evictions(
                job,
                eviction,
                shortfall,
                new Search(claimant, null, shortfall.lacksRoom(), shortfall.limits()))
            : Optional.empty();
    VictimSearch.Plan plan =
        Stream.concat(moves.stream(), evictions.stream())
            // Packing is inexact, so a gang may fit on fewer nodes with nobody stopped for it.
            .filter(
                found -> !found.trial().stopped().isEmpty() || earlierRules().containsKey(job.id()))
            .filter(found -> endsBeforeWindows(job, found))
            .filter(found -> cluster.budgets().affords(job, found.placement()))
            .min(Comparator.comparingDouble(found -> found.trial().cost()))
            .orElse(null);
    if (plan == null || awaitsScavengers(job, plan)) {
      throttle.foundNothing(claimant, looks, matures, cluster);
      return List.of();
    }
    throttle.found(claimant);
    Map<ActiveAttempt, Placement> newSeats =
        moves.isPresent() && plan.equals(moves.get())
            ? defragmentation.newSeats(plan.trial(), plan.placement()).orElseThrow()
            : Map.of();
    Map<ActiveAttempt, Stop> stops = stops(job, plan, eviction);

    reservations.consume(job, ask, plan.placement(), needsJobSlot);
    starts.claim(job, plan.placement(), reason(job, plan), stops);
    newSeats.forEach((attempt, placement) -> claimNextSeat(attempt, placement, job, starts));
    return Stream.concat(Stream.of(job), stops.keySet().stream().map(ActiveAttempt::job))
        .map(ActiveJob::queueUser)
        .distinct()
        .toList();
  }

  /** A job that a rule would let pass a reservation may as well pass it by stopping scavengers. */
  private Optional<VictimSearch.Plan> evictions(
      ActiveJob job, EvictionPolicy policy, Shortfall shortfall, Search search) {
    Optional<VictimSearch.Plan> plan = plan(job, policy, shortfall, search);
    if (!cluster.queues().isScavenging()
        || plan.isEmpty()
        || plan.get().trial().stopsOnlyScavengers()) {
      return plan;
    }
    requireNonNull(tiers.get(search)).forEach(VictimCandidates::forgetFloors);
    return plan(
            job,
            new EvictionPolicy(
                cluster, job, search.claimant().ask(), shortfall, new Reservations(cluster)),
            shortfall,
            search)
        .or(() -> plan);
  }

  private boolean awaitsScavengers(ActiveJob job, VictimSearch.Plan plan) {
    long oldEnough =
        plan.trial().stopped().keySet().stream()
            .mapToLong(victim -> PreemptionPolicy.matureAt(victim, cluster.config()))
            .max()
            .orElse(cluster.now());
    if (oldEnough > cluster.now()) {
      matures = Math.min(matures, oldEnough);
      reservations.keepFromScavengers(job, plan.placement());
    }
    return oldEnough > cluster.now();
  }

  private void claimNextSeat(
      ActiveAttempt moved, Placement seat, ActiveJob claimant, Starts starts) {
    reservations.consume(moved.job(), DefragmentationPolicy.askOf(moved), seat, false);
    starts.claimNextSeat(moved, seat, claimant);
  }

  private Optional<VictimSearch.Plan> plan(
      ActiveJob job, PreemptionPolicy policy, Shortfall shortfall, Search search) {
    for (VictimCandidates candidates :
        tiers.computeIfAbsent(
            search, _ -> tiers(job, policy, shortfall.suspects(policy::concerns)))) {
      looks += candidates.all().size();
      Optional<VictimSearch.Plan> plan =
          VictimSearch.find(cluster, job, search.claimant().ask(), policy, candidates);
      if (plan.isPresent()) {
        return plan;
      }
    }
    return Optional.empty();
  }

  /** Victims would be stopped for nothing if the claim lapsed while they take their grace. */
  private boolean endsBeforeWindows(ActiveJob job, VictimSearch.Plan plan) {
    long now = cluster.now();
    long start =
        plan.trial().stopped().keySet().stream()
            .mapToLong(victim -> victim.goneBy(now))
            .max()
            .orElse(now);
    return cluster.windows().against(job, plan.placement(), start).isEmpty();
  }

  /** The sets of candidates to try, in order. */
  private List<VictimCandidates> tiers(
      ActiveJob job, PreemptionPolicy policy, List<Victim> holders) {
    looks += holders.size();
    throttle.sift(holders.size());
    Trial untouched = new Trial(cluster);
    List<Victim> candidates = new ArrayList<>();
    for (Victim victim : holders) {
      Ruling ruling = policy.rule(victim, untouched);
      if (ruling instanceof Ruling.Allowed) {
        candidates.add(victim);
      } else if (ruling == Ruling.Protection.TOO_YOUNG) {
        matures = Math.min(matures, PreemptionPolicy.matureAt(victim, cluster.config()));
      }
    }
    // After scavengers, queues that borrowed nodes of the claimant's pool give them back first.
    Pool home = job.demand(0).pool();
    List<Victim> borrowers =
        candidates.stream()
            .filter(
                victim ->
                    victim.job.leaf().isScavenger() || home.isInside(victim.job.demand(0).pool()))
            .toList();
    return borrowers.isEmpty() || borrowers.size() == candidates.size()
        ? List.of(new VictimCandidates(candidates))
        : List.of(new VictimCandidates(borrowers), new VictimCandidates(candidates));
  }

  /** A plan needs no new victim where those of the job's earlier claims leave enough over. */
  private WaitReason reason(ActiveJob job, VictimSearch.Plan plan) {
    PreemptionRule rule =
        plan.trial().stopped().values().stream()
            .findFirst()
            .orElseGet(() -> requireNonNull(earlierRules().get(job.id())));
    earlierRules().putIfAbsent(job.id(), rule);
    return rule == PreemptionRule.DEFRAGMENTATION
        ? WaitReason.DEFRAGMENTATION
        : WaitReason.PREEMPTION;
  }

  private Map<Long, PreemptionRule> earlierRules() {
    if (earlierRules == null) {
      earlierRules = new HashMap<>();
      for (ActiveAttempt attempt : cluster.attempts().leaving()) {
        Beneficiary beneficiary = attempt.beneficiary();
        if (beneficiary != null) {
          earlierRules.putIfAbsent(beneficiary.job(), beneficiary.rule());
        }
      }
    }
    return earlierRules;
  }

  private static Map<ActiveAttempt, Stop> stops(
      ActiveJob job, VictimSearch.Plan plan, EvictionPolicy eviction) {
    Map<ActiveAttempt, Stop> stops = new LinkedHashMap<>();
    plan.trial()
        .stopped()
        .forEach(
            (victim, rule) ->
                victim.attempts.forEach(
                    attempt -> stops.put(attempt, stop(job, victim, rule, eviction))));
    return stops;
  }

  private static Stop stop(
      ActiveJob claimant, Victim victim, PreemptionRule rule, EvictionPolicy eviction) {
    List<Queue> side = claimant.leaf().sideAgainst(victim.job.leaf());
    String grounds =
        switch (rule) {
          case GUARANTEE -> {
            Queue owner = eviction.guarantor(victim);
            yield "queue %s took back room that it is guaranteed (%s)"
                .formatted(owner.path(), Quantities.words(owner.guarantee().resources()));
          }
          case PRIORITY ->
              "its priority of %s is above this job's %s"
                  .formatted(claimant.priority(), victim.job.priority());
          case FAIR_SHARE ->
              (side.isEmpty()
                      ? "user " + claimant.queueUser().user()
                      : "queue " + side.getFirst().path())
                  + " had less than a fair share";
          case SCAVENGER ->
              "queue %s is a scavenger, whose jobs give way to those of other queues"
                  .formatted(victim.job.leaf().path());
          case DEFRAGMENTATION ->
              "it needed the room in one place, and this task could move to another node";
        };
    return new Stop(
        rule == PreemptionRule.DEFRAGMENTATION ? Termination.DEFRAGMENTED : Termination.PREEMPTED,
        "%s of %s in queue %s took its place, because %s"
            .formatted(
                claimant.mention(), claimant.queueUser().user(), claimant.leaf().path(), grounds),
        new Beneficiary(claimant.id(), claimant.queueUser().user(), claimant.leaf().path(), rule));
  }
}
