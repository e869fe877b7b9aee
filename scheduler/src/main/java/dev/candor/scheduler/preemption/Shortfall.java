package dev.candor.scheduler.preemption;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which resources an ask is short of, node by node and limit by limit, before any victim is chosen.
 */
final class Shortfall {
  private final Cluster cluster;
  private final Ask ask;
  private final Function<Demand, BitSet> scope;
  private final boolean lacksRoom;
  private final Map<Account, BitSet> limits = new LinkedHashMap<>();
  private final Map<KnownNode, BitSet> byNode = new HashMap<>();

  /** Room counts only on the nodes in the scope. */
  Shortfall(Cluster cluster, ActiveJob job, Ask ask, Function<Demand, BitSet> scope) {
    this.scope = scope;
    this.cluster = cluster;
    this.ask = ask;
    this.lacksRoom = !new Trial(cluster).holds(ask, scope);
    Tally total = ask.total();
    for (Account account : job.queueUser().accounts()) {
      BitSet slots = account.exceeded(account.planned(), total);
      if (!slots.isEmpty()) {
        limits.put(account, slots);
      }
    }
  }

  /** The accounts whose max is in the way. */
  Set<Account> limits() {
    return limits.keySet();
  }

  BitSet scope(Demand demand) {
    return scope.apply(demand);
  }

  boolean lacksRoom() {
    return lacksRoom;
  }

  /** Whether it will fit once the attempts that are leaving have gone. */
  boolean isNothing() {
    return !lacksRoom && limits.isEmpty();
  }

  /** All of these users' that hold any of what is lacking, cheapest first. */
  List<Victim> suspects(Predicate<QueueUser> concerned) {
    Set<QueueUser> queueUsers =
        cluster.attempts().queueUsers().stream().filter(concerned).collect(Collectors.toSet());
    if (queueUsers.isEmpty()) {
      return List.of();
    }
    Stream<ActiveAttempt> onNodes =
        lacksRoom
            ? cluster
                .nodes()
                .among(ask.usable())
                .flatMap(node -> cluster.attempts().on(node).stream())
            : Stream.empty();
    return Victim.among(
        Stream.concat(onNodes, limits.keySet().stream().flatMap(cluster.attempts()::under))
            .filter(attempt -> queueUsers.contains(attempt.job().queueUser())),
        cluster);
  }

  /** The slots that are lacking where the victim runs, or under the limits that it counts in. */
  BitSet at(Victim victim) {
    BitSet slots = new BitSet();
    limits.forEach(
        (account, lacking) -> {
          if (account.includes(victim.job.queueUser())) {
            slots.or(lacking);
          }
        });
    if (lacksRoom) {
      for (KnownNode node : victim.nodes) {
        slots.or(byNode.computeIfAbsent(node, this::on));
      }
    }
    return slots;
  }

  private BitSet on(KnownNode node) {
    BitSet slots = new BitSet();
    for (Need need : ask.needs()) {
      if (need.demand().usable().get(node.index())) {
        slots.or(need.demand().scarce(node, cluster.claims().planned(node)));
      }
    }
    return slots;
  }
}
