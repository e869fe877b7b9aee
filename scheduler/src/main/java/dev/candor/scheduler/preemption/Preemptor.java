package dev.candor.scheduler.preemption;

import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Starts;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Pool;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.reservation.Reservations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes claims: decides whether a blocked job may take room, whose, and tells them why. */
public final class Preemptor {
  private final Cluster cluster;
  private final Reservations reservations;
  private final LongConsumer wakeAt;

  /** By all that decides whom a claimant may stop. */
  private final Map<List<Object>, List<Candidates>> tiers = new HashMap<>();

  /** {@code wakeAt} hears of each moment at which the mere passing of time may allow a claim. */
  public Preemptor(Cluster cluster, Reservations reservations, LongConsumer wakeAt) {
    this.cluster = cluster;
    this.reservations = reservations;
    this.wakeAt = wakeAt;
  }

  /** Whether a search for victims is worth making now. */
  public boolean mayClaim(ActiveJob job, Obstacle obstacle) {
    if (!hasGrounds(cluster, job, obstacle)) {
      return false;
    }
    long due = dueAt(cluster, job);
    if (due > cluster.now()) {
      wakeAt.accept(due);
    }
    return due <= cluster.now();
  }

  static boolean hasGrounds(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    // No victim can give a place among the running jobs, nor allowance that is free but promised.
    boolean capped =
        job.shape() != null
            && job.shape().key().needsJobSlot()
            && job.member().accounts().stream().anyMatch(account -> account.spareJobs() < 1);
    boolean promised =
        obstacle instanceof Obstacle.Reserved reserved
            && reserved.moment() != null
            && reserved.allowance() != null;
    return obstacle.yieldsToEnds()
        && !capped
        && !promised
        && (Moving.hasGrounds(cluster, obstacle)
            || Evicting.hasGrounds(cluster, job, obstacle.ask()));
  }

  static long dueAt(Cluster cluster, ActiveJob job) {
    return job.readySince(cluster.now()) + cluster.config().preemptionAfter().toMillis();
  }

  /**
   * Claims room for the ask that the obstacle stopped, if the rules allow.
   *
   * @return everyone whose share changed, or nobody if there is no claim
   */
  public List<Member> claim(ActiveJob job, Obstacle obstacle, boolean needsJobSlot) {
    if (!mayClaim(job, obstacle)) {
      return List.of();
    }
    Ask ask = obstacle.ask();
    // A job that a reservation keeps from free room must find its victims elsewhere.
    boolean kept = obstacle instanceof Obstacle.Reserved reserved && reserved.moment() != null;
    Lack lack =
        new Lack(cluster, job, ask, kept ? reservations.unreserved(job, ask) : Demand::usable);
    List<Object> kind =
        List.of(
            job.member(),
            ask,
            job.priority(),
            job.displacementsOfNext(ask.needs().getFirst().group()),
            kept,
            lack.lacksRoom(),
            lack.limits());
    Moving moving = new Moving(cluster, job, ask, reservations);
    Optional<VictimSearch.Plan> moves =
        Moving.hasGrounds(cluster, obstacle)
            ? plan(job, ask, moving, lack, List.of(job, kind))
            : Optional.empty();
    Optional<VictimSearch.Plan> evictions =
        Evicting.hasGrounds(cluster, job, ask)
            ? plan(job, ask, new Evicting(cluster, job, ask, lack), lack, kind)
            : Optional.empty();
    VictimSearch.Plan plan =
        Stream.concat(moves.stream(), evictions.stream())
            .min(Comparator.comparingDouble(found -> found.trial().cost()))
            .orElse(null);
    WaitReason reason = plan == null ? null : reason(job, plan);
    if (plan == null || reason == null) {
      return List.of();
    }
    Map<ActiveAttempt, Placement> newSeats =
        moves.isPresent() && plan.equals(moves.get())
            ? moving.newSeats(plan.trial(), plan.placement()).orElseThrow()
            : Map.of();
    Map<ActiveAttempt, Stop> stops = new LinkedHashMap<>();
    plan.trial()
        .stopped()
        .forEach(
            (victim, rule) ->
                victim.attempts.forEach(
                    attempt -> stops.put(attempt, stop(job, victim.job, rule))));

    Starts starts = new Starts(cluster);
    reservations.consume(job, ask, plan.placement(), needsJobSlot);
    starts.claim(job, plan.placement(), reason, stops);
    newSeats.forEach(
        (attempt, placement) -> {
          reservations.consume(attempt.job(), Moving.askOf(attempt), placement, false);
          starts.rehouse(attempt, placement, job);
        });
    return Stream.concat(Stream.of(job), stops.keySet().stream().map(ActiveAttempt::job))
        .map(ActiveJob::member)
        .distinct()
        .toList();
  }

  private Optional<VictimSearch.Plan> plan(
      ActiveJob job, Ask ask, Policy policy, Lack lack, List<Object> kind) {
    return tiers.computeIfAbsent(kind, _ -> tiers(job, policy, lack.suspects())).stream()
        .flatMap(
            candidates -> new VictimSearch(cluster, job, ask, policy, candidates).plan().stream())
        .findFirst();
  }

  /** The sets of candidates to try, in order. */
  private List<Candidates> tiers(ActiveJob job, Policy policy, List<Victim> suspects) {
    Trial untouched = new Trial(cluster);
    List<Victim> candidates = new ArrayList<>();
    for (Victim victim : suspects) {
      Ruling ruling = policy.rule(victim, untouched);
      if (ruling instanceof Ruling.Allowed) {
        candidates.add(victim);
      } else if (ruling == Ruling.Shield.TOO_YOUNG) {
        wakeAt.accept(Policy.matureAt(victim, cluster.config()));
      }
    }
    // Queues that borrowed nodes of the claimant's pool give them back first.
    Pool home = job.demand(0).pool();
    List<Victim> borrowers =
        candidates.stream().filter(victim -> home.isInside(victim.job.demand(0).pool())).toList();
    return borrowers.isEmpty() || borrowers.size() == candidates.size()
        ? List.of(new Candidates(candidates))
        : List.of(new Candidates(borrowers), new Candidates(candidates));
  }

  /**
   * A plan may need no new victim, because enough is leaving already. It is then a claim only if
   * some of that leaves for this job; else the room goes to whoever is first in line.
   */
  private @Nullable WaitReason reason(ActiveJob job, VictimSearch.Plan plan) {
    Stream<PreemptionRule> earlier =
        cluster.attempts().leaving().stream()
            .map(ActiveAttempt::stop)
            .filter(Objects::nonNull)
            .map(Stop::beneficiary)
            .filter(Objects::nonNull)
            .filter(beneficiary -> beneficiary.job() == job.id())
            .map(Beneficiary::rule);
    return Stream.concat(plan.trial().stopped().values().stream(), earlier)
        .findFirst()
        .map(
            rule ->
                rule == PreemptionRule.DEFRAGMENTATION
                    ? WaitReason.DEFRAGMENTATION
                    : WaitReason.PREEMPTION)
        .orElse(null);
  }

  private static Stop stop(ActiveJob claimant, ActiveJob victim, PreemptionRule rule) {
    List<Queue> side = claimant.leaf().sideAgainst(victim.leaf());
    String grounds =
        switch (rule) {
          case GUARANTEE ->
              "queue %s took back room that it is guaranteed (%s)"
                  .formatted(side.getFirst().path(), side.getFirst().guarantee().resources());
          case PRIORITY ->
              "its priority of %s is above this job's %s"
                  .formatted(claimant.priority(), victim.priority());
          case FAIR_SHARE ->
              (side.isEmpty()
                      ? "user " + claimant.member().user()
                      : "queue " + side.getFirst().path())
                  + " had less than a fair share";
          case DEFRAGMENTATION ->
              "it needed the room in one place, and this task could move to another node";
        };
    return new Stop(
        rule == PreemptionRule.DEFRAGMENTATION ? Termination.DEFRAGMENTED : Termination.PREEMPTED,
        "%s of %s in queue %s took its place, because %s"
            .formatted(claimant, claimant.member().user(), claimant.leaf().path(), grounds),
        new Beneficiary(claimant.id(), claimant.member().user(), claimant.leaf().path(), rule));
  }
}
