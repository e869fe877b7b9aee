package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.Quantities;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Company;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Says what preemption can do for a blocked job, by putting the real rules to every suspect. */
public final class Prospects {
  private final Cluster cluster;
  private final ActiveJob job;
  private final Ask ask;
  private final Lack lack;
  private final Policy policy;
  private final List<Victim> suspects;

  private Prospects(Cluster cluster, ActiveJob job, Ask ask) {
    this.cluster = cluster;
    this.job = job;
    this.ask = ask;
    this.lack = new Lack(cluster, job, ask, Demand::usable);
    this.policy = new Evicting(cluster, job, ask, lack);
    this.suspects = lack.suspects(_ -> true);
  }

  /** Whether some configured rule could in principle make room for the job. */
  public static boolean hasGrounds(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    return Preemptor.hasGrounds(cluster, job, obstacle);
  }

  /** One clause, for a job that has grounds and no claim. */
  public static String describe(Cluster cluster, Ration ration, ActiveJob job, Obstacle obstacle) {
    long wait = Preemptor.dueAt(cluster, job) - cluster.now();
    if (wait > 0) {
      return "preemption will be tried in " + Durations.format(wait);
    }
    if (!Evicting.hasGrounds(cluster, job, obstacle.ask())) {
      return "defragmentation finds no tasks that could move to another node now and free enough";
    }
    return new Prospects(cluster, job, obstacle.ask()).shortfall(ration.isResting());
  }

  private String shortfall(boolean searchesWait) {
    Tally total = ask.total();
    for (Account account : lack.limits()) {
      Attempted attempted = stopAll(victim -> account.includes(victim.job.member()));
      Tally use = attempted.trial().use(account);
      int entry = account.firstExceeded(use, total);
      if (entry >= 0) {
        Amounts max = account.max();
        long room = Math.max(0, max.value(entry) - use.get(max.slot(entry)));
        return onlyFrees(
            max.name(entry), room, total.get(max.slot(entry)), "under the limit", attempted);
      }
    }
    if (lack.lacksRoom()) {
      Optional<String> onNodes = ask.tasks() == 1 ? nearestNode() : gangShortfall();
      if (onNodes.isPresent()) {
        return onNodes.get();
      }
    }
    if (searchesWait) {
      return "its search for victims is yet to come, as long searches are rationed";
    }
    return cluster.attempts().leaving().isEmpty()
        ? "preemption would only trade places: what it could stop would be owed the room straight back"
        : "tasks that are stopping already may free enough, so nothing more is preempted";
  }

  /** All that the rules allow to be stopped among some suspects, and the first that they do not. */
  private record Attempted(Trial trial, Map<Victim, Ruling.Shield> shielded) {}

  private Attempted stopAll(Predicate<Victim> wanted) {
    return stopAll(suspects.stream().filter(wanted).toList());
  }

  private Attempted stopAll(List<Victim> victims) {
    Attempted attempted = new Attempted(new Trial(cluster), new LinkedHashMap<>());
    for (Victim victim : victims) {
      switch (policy.rule(victim, attempted.trial())) {
        case Ruling.Allowed(PreemptionRule rule) -> attempted.trial().stop(victim, rule);
        case Ruling.Shield shield -> attempted.shielded().put(victim, shield);
      }
    }
    return attempted;
  }

  /** The node on which preemption comes nearest, unless there is one where it would do. */
  private Optional<String> nearestNode() {
    Demand demand = ask.needs().getFirst().demand();
    Map<KnownNode, List<Victim>> byNode = Victim.byNode(suspects);
    String nearest = null;
    double nearestPart = -1;
    Company company = Company.of(cluster.nodes(), ask);
    for (KnownNode node :
        cluster
            .nodes()
            .among(demand.usable())
            .filter(each -> company.allows(demand, each))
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

  private Optional<String> gangShortfall() {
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
            : "room for each of its groups, but not for all at once";
    return Optional.of("preemption could free " + reach + inTheWay(attempted, _ -> true));
  }

  private String onlyFrees(
      String resource, long room, long asked, String where, Attempted attempted) {
    int slot = cluster.slots().slot(resource);
    return "preemption could free only %s %s of the %s asked, %s%s"
        .formatted(
            resource,
            Quantities.format(resource, room),
            Quantities.format(resource, asked),
            where,
            inTheWay(attempted, victim -> victim.held.get(slot) > 0));
  }

  private String inTheWay(Attempted attempted, Predicate<Victim> relevant) {
    List<String> causes =
        attempted.shielded().entrySet().stream()
            .filter(entry -> relevant.test(entry.getKey()))
            .map(entry -> shield(entry.getKey(), entry.getValue()))
            .distinct()
            .limit(3)
            .toList();
    return causes.isEmpty()
        ? ": the rest is promised to jobs whose victims are stopping"
        : ": " + String.join("; ", causes);
  }

  private String shield(Victim victim, Ruling.Shield shield) {
    return victim.job
        + switch (shield) {
          case NOT_PREEMPTIBLE ->
              " is in queue " + victim.job.leaf().path() + ", which is not preemptible";
          case COVERED -> " is within the guarantee of its queue, " + victim.job.leaf().path();
          case BUDGET -> " is protected by " + Words.list(victim.budgets().distinct().toList(), 2);
          case DISPLACED_BEFORE -> " has been displaced before";
          case TOO_YOUNG ->
              " started too recently, and can be stopped in "
                  + Durations.format(Policy.matureAt(victim, cluster.config()) - cluster.now());
          case NO_RULE ->
              victim.job.leaf().equals(job.leaf())
                      && victim.job.priority() >= job.priority()
                      && cluster.config().grantsPriority(job.leaf().terms())
                  ? " has priority "
                      + victim.job.priority()
                      + " in the same queue, and no rule lets this job stop it"
                  : " falls under no rule that lets this job stop it";
        };
  }
}
