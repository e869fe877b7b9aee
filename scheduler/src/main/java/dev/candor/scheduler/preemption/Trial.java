package dev.candor.scheduler.preemption;

import static java.util.Objects.requireNonNull;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The cluster as planned, with some victims taken away. Nothing real changes. */
final class Trial {
  private final Cluster cluster;
  private final Map<KnownNode, Room> rooms = new HashMap<>();
  private final Map<Account, Tally> uses = new HashMap<>();
  private final Map<Account, Tally> counted = new HashMap<>();
  private final Map<Victim, PreemptionRule> stopped = new LinkedHashMap<>();

  Trial(Cluster cluster) {
    this.cluster = cluster;
  }

  Room room(KnownNode node) {
    Room room = rooms.get(node);
    return room == null ? cluster.claims().planned(node) : room;
  }

  Optional<Placement> pack(Ask ask, Function<Demand, BitSet> scope) {
    return Packer.pack(cluster.nodes(), ask, demand -> vacant(demand, scope), this::room);
  }

  /** Whether {@link #pack} would find a place. */
  boolean holds(Ask ask, Function<Demand, BitSet> scope) {
    return Packer.fits(cluster.nodes(), ask, demand -> vacant(demand, scope), this::room);
  }

  private BitSet vacant(Demand demand, Function<Demand, BitSet> scope) {
    BitSet nodes = (BitSet) cluster.claims().vacant(demand).clone();
    rooms.keySet().forEach(node -> nodes.set(node.index()));
    nodes.and(scope.apply(demand));
    return nodes;
  }

  /** Without the claimant. */
  Tally use(Account account) {
    return uses.computeIfAbsent(account, _ -> account.planned().copy());
  }

  /** The same as it is {@link Account#counted}. */
  Tally counted(Account account) {
    return counted.computeIfAbsent(account, _ -> account.counted().copy());
  }

  Map<Victim, PreemptionRule> stopped() {
    return stopped;
  }

  /** Whether stopping the victim too would take more than some disruption budget allows. */
  boolean breaksBudget(Victim victim) {
    return victim.hasBudget
        && victim
            .budgets()
            .distinct()
            .anyMatch(
                budget ->
                    Stream.concat(Stream.of(victim), stopped.keySet().stream())
                            .distinct()
                            .flatMap(Victim::budgets)
                            .filter(budget::equals)
                            .count()
                        > cluster.inventory().spare(budget));
  }

  boolean stopsOnlyScavengers() {
    return !stopped.isEmpty()
        && stopped.values().stream().allMatch(PreemptionRule.SCAVENGER::equals);
  }

  double cost() {
    return stopped.keySet().stream().mapToDouble(victim -> victim.cost).sum();
  }

  void stop(Victim victim, PreemptionRule rule) {
    stopped.put(victim, rule);
    victim.seats().forEach(this::give);
    charge(victim, rule, -1);
  }

  /** Undoes {@link #stop}. */
  void spare(Victim victim) {
    victim.seats().forEach(this::take);
    charge(victim, requireNonNull(stopped.remove(victim)), 1);
  }

  void spareAll() {
    List.copyOf(stopped.keySet()).forEach(this::spare);
  }

  private void charge(Victim victim, PreemptionRule rule, int sign) {
    // A task that only moves goes on using its allowance.
    if (rule != PreemptionRule.DEFRAGMENTATION) {
      for (Account account : victim.job.queueUser().accounts()) {
        use(account).add(victim.held, sign);
        if (!account.overlooks(victim.job.queueUser())) {
          counted(account).add(victim.held, sign);
        }
      }
    }
  }

  void take(Seat seat) {
    rooms.put(seat.node(), seat.take(room(seat.node())));
  }

  void give(Seat seat) {
    rooms.put(seat.node(), seat.give(room(seat.node())));
  }

  /** Asks a question with the placement's seats taken. */
  <T> T with(Placement placement, Supplier<T> question) {
    placement.seats().forEach(this::take);
    T answer = question.get();
    placement.seats().forEach(this::give);
    return answer;
  }
}
