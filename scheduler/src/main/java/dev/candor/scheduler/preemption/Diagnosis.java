package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.Quantities;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says what preemption can do for a blocked job, by putting the real rules to every suspect. */
public final class Diagnosis {
  private static final Message THROTTLED =
      Message.plain(
          "the search for tasks to preempt is still to come, because the scheduler limits its time on long searches");

  private final Cluster cluster;
  private final ActiveJob job;
  private final Ask ask;
  private final Shortfall shortfall;
  private final PreemptionPolicy policy;
  private final List<Victim> suspects;

  private Diagnosis(Cluster cluster, ActiveJob job, Ask ask) {
    this.cluster = cluster;
    this.job = job;
    this.ask = ask;
    this.shortfall = new Shortfall(cluster, job, ask, Demand::usable);
    this.policy = new EvictionPolicy(cluster, job, ask, shortfall, new Reservations(cluster));
    this.suspects = shortfall.suspects(_ -> true);
  }

  /**
   * One clause on what preemption does for a blocked job, at no cost. Null if it has no grounds.
   */
  public static @Nullable Message brief(
      Cluster cluster, SearchThrottle throttle, ActiveJob job, Obstacle obstacle) {
    if (!hasGrounds(cluster, job, obstacle)) {
      return null;
    }
    if (isDue(cluster, job, obstacle)) {
      return throttle.isResting()
          ? THROTTLED
          : Message.plain("preemption has found no tasks to stop for it");
    }
    long wait = Preemptor.dueAt(cluster, job) - cluster.now();
    return Message.plain(
        wait > 0
            ? "preemption will be tried in " + Durations.format(wait)
            : "defragmentation finds no tasks that could move to another node now and free enough room");
  }

  /** Whether it may evict by now, so that {@link #full} has more to say. */
  public static boolean isDue(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    return hasGrounds(cluster, job, obstacle)
        && Preemptor.dueAt(cluster, job) <= cluster.now()
        && EvictionPolicy.hasGrounds(cluster, job, obstacle.ask());
  }

  private static boolean hasGrounds(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    return !(obstacle instanceof Obstacle.Reserved) && Preemptor.hasGrounds(cluster, job, obstacle);
  }

  /**
   * Why no victims were found. It looks at every running attempt, so a server asks it of a copy.
   */
  public static Message full(
      Cluster cluster, SearchThrottle throttle, ActiveJob job, Obstacle obstacle) {
    return new Diagnosis(cluster, job, obstacle.ask()).explain(throttle.isResting());
  }

  private Message explain(boolean searchesWait) {
    Tally total = ask.total();
    for (Account account : shortfall.limits()) {
      Attempted attempted = stopAll(victim -> account.includes(victim.job.queueUser()));
      Tally use = attempted.trial().use(account);
      int entry = account.firstExceeded(use, total);
      if (entry >= 0) {
        Amounts max = account.max();
        long room = Math.max(0, max.value(entry) - use.get(max.slot(entry)));
        return onlyFrees(
            max.name(entry), room, total.get(max.slot(entry)), "under the limit", attempted);
      }
    }
    if (shortfall.lacksRoom()) {
      Optional<Message> onNodes = ask.tasks() == 1 ? nearestNode() : gangShortfall();
      if (onNodes.isPresent()) {
        return onNodes.get();
      }
    }
    if (suspects.stream()
        .anyMatch(victim -> victim.goneBy(cluster.now()) >= cluster.windows().cutoff(job))) {
      return Message.plain(
          "by the time that preempted tasks had stopped, it could run into a window, when nodes are set aside");
    }
    if (searchesWait) {
      return THROTTLED;
    }
    List<Victim> scavengers =
        suspects.stream().filter(victim -> victim.job.leaf().isScavenger()).toList();
    if (!scavengers.isEmpty() && !shortfall.isNothing()) {
      return scavengers.stream()
          .filter(victim -> victim.isTooYoung(cluster))
          .findFirst()
          .map(
              victim ->
                  Message.join(
                      "jobs in scavenger queues are preempted first, and ",
                      victim.job.mention(),
                      protection(victim, Ruling.Protection.TOO_YOUNG)))
          .orElse(
              Message.plain(
                  "the room that jobs in scavenger queues hold is kept for a job ahead of it"));
    }
    return Message.plain(
        cluster.attempts().leaving().isEmpty()
            ? "preemption would not help: the jobs that it could stop would at once be entitled to take the room back"
            : "tasks that are already stopping may free enough room, so nothing more is preempted");
  }

  /** All that the rules allow to be stopped among some suspects, and the first that they do not. */
  private record Attempted(Trial trial, Map<Victim, Ruling.Protection> exempt) {}

  private Attempted stopAll(Predicate<Victim> wanted) {
    return stopAll(suspects.stream().filter(wanted).toList());
  }

  private Attempted stopAll(List<Victim> victims) {
    Attempted attempted = new Attempted(new Trial(cluster), new LinkedHashMap<>());
    for (Victim victim : victims) {
      switch (policy.rule(victim, attempted.trial())) {
        case Ruling.Allowed(PreemptionRule rule) -> attempted.trial().stop(victim, rule);
        case Ruling.Protection protection -> attempted.exempt().put(victim, protection);
      }
    }
    return attempted;
  }

  /** The node on which preemption comes nearest, unless there is one where it would do. */
  private Optional<Message> nearestNode() {
    Demand demand = ask.needs().getFirst().demand();
    Map<KnownNode, List<Victim>> byNode = Victim.byNode(suspects);
    Message nearest = null;
    double nearestPart = -1;
    NeighbourFilter neighbours = NeighbourFilter.of(cluster.nodes(), ask);
    for (KnownNode node :
        cluster
            .nodes()
            .among(demand.usable())
            .filter(each -> neighbours.allows(demand, each))
            .toList()) {
      Attempted attempted = stopAll(byNode.getOrDefault(node, List.of()));
      Room room = attempted.trial().room(node);
      if (demand.copies(room) > 0) {
        return Optional.empty();
      }
      Amounts wanted = demand.charge(node);
      IntToDoubleFunction part =
          entry ->
              (double) room.usable(wanted.slot(entry), wanted.value(entry)) / wanted.value(entry);
      int worst =
          IntStream.range(0, wanted.size())
              .boxed()
              .min(Comparator.comparingDouble(part::applyAsDouble))
              .orElseThrow();
      if (part.applyAsDouble(worst) > nearestPart) {
        nearestPart = part.applyAsDouble(worst);
        nearest =
            onlyFrees(
                wanted.name(worst),
                room.usable(wanted.slot(worst), wanted.value(worst)),
                wanted.value(worst),
                "on " + node.name(),
                attempted);
      }
    }
    return Optional.ofNullable(nearest);
  }

  private Optional<Message> gangShortfall() {
    Attempted attempted = stopAll(suspects);
    if (attempted.trial().holds(ask, Demand::usable)) {
      return Optional.empty();
    }
    long seats = 0;
    for (Need need : ask.needs()) {
      seats +=
          Math.min(
              need.count(),
              cluster
                  .nodes()
                  .among(need.demand().usable())
                  .mapToLong(node -> need.demand().copies(attempted.trial().room(node)))
                  .sum());
    }
    String reach =
        seats < ask.tasks()
            ? "room for only %s of its %s tasks".formatted(seats, ask.tasks())
            : ask.confinement() != null
                ? "enough room, but not in one " + ask.confinement()
                : "room for each of its groups, but not for all at once";
    return Optional.of(
        Message.join("preemption could free ", reach, inTheWay(attempted, _ -> true)));
  }

  private Message onlyFrees(
      String resource, long room, long asked, String where, Attempted attempted) {
    int slot = cluster.slots().slot(resource);
    return Message.format(
        "%s, preemption could free %s of the %s that it needs%s",
        where,
        room == 0 ? "none" : "only " + Quantities.format(resource, room),
        Quantities.words(resource, asked),
        inTheWay(attempted, victim -> victim.held.get(slot) > 0));
  }

  private Message inTheWay(Attempted attempted, Predicate<Victim> relevant) {
    List<Message> causes =
        attempted.exempt().entrySet().stream()
            .filter(entry -> relevant.test(entry.getKey()))
            .map(
                entry ->
                    Message.join(
                        entry.getKey().job.mention(), protection(entry.getKey(), entry.getValue())))
            .distinct()
            .limit(3)
            .toList();
    return Message.join(
        ": ",
        causes.isEmpty()
            ? "the rest is promised to jobs for which other tasks are already stopping"
            : Message.joining("; ", causes.stream()));
  }

  private String protection(Victim victim, Ruling.Protection protection) {
    return switch (protection) {
      case NOT_PREEMPTIBLE ->
          " is in queue " + victim.job.leaf().path() + ", which is not preemptible";
      case COVERED -> " is within the guarantee of its queue, " + victim.job.leaf().path();
      case BUDGET -> " is protected by " + Words.list(victim.budgets().distinct().toList(), 2);
      case DISPLACED_BEFORE -> " has been displaced before";
      case TOO_YOUNG ->
          " started too recently, and can be stopped in "
              + Durations.format(
                  PreemptionPolicy.matureAt(victim, cluster.config()) - cluster.now());
      case NO_RULE ->
          victim.job.leaf().equals(job.leaf())
                  && victim.job.priority() >= job.priority()
                  && cluster.config().grantsPriority(job.leaf().terms())
              ? " has priority "
                  + victim.job.priority()
                  + " in the same queue, and no rule lets this job stop it"
              : " cannot be stopped for this job under any preemption rule";
    };
  }
}
