package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Chooses the domains, such as racks, within which the {@link Packer} seats a gang. */
final class DomainPacker {
  /** Outweighs reluctance, and not the choice of a pool. */
  private static final double LARGER_WHOLE_NODE = 1e6;

  private DomainPacker() {}

  /** Whether it is a gang with no topology of its own, which could break racks up. */
  static boolean mindsRacks(Nodes nodes, Ask ask) {
    return ask.tasks() > 1
        && ask.locality() == null
        && nodes.hasRacks()
        && !takesNodesOfSeveralSizes(ask);
  }

  static Optional<Placement> keepRacksWhole(
      Nodes nodes, Ask ask, Function<KnownNode, Room> available) {
    Domains racks = new Domains(nodes, ask, nodes.rackLabel(), Demand::roomy, available);
    // Packing is inexact, and a mere wish must not lose a fit.
    return Packer.packAnywhere(
            nodes, ask, Demand::roomy, available, racks.brokenFirst(ask.usable()))
        .or(() -> Packer.packAnywhere(nodes, ask, Demand::roomy, available, _ -> 0));
  }

  /** By the ask's own topology, if it has one. */
  static Optional<Placement> pack(
      Nodes nodes,
      Ask ask,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms,
      ToDoubleFunction<KnownNode> reluctance) {
    Locality locality = ask.locality();
    if (locality == null || (ask.confinement() == null && takesNodesOfSeveralSizes(ask))) {
      return Packer.packAnywhere(nodes, ask, scope, rooms, reluctance);
    }
    Domains domains = new Domains(nodes, ask, locality.label(), scope, rooms);
    Optional<Placement> inOne =
        domains
            .sufficient()
            .flatMap(
                domain ->
                    Packer.packAnywhere(nodes, ask, domain.narrow(scope), rooms, reluctance)
                        .stream())
            .map(
                placement ->
                    Map.entry(placement, dislike(nodes, ask, placement, rooms, reluctance)))
            .min(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey);
    return inOne.isPresent() || ask.confinement() != null
        ? inOne
        : Packer.packAnywhere(
                nodes, ask, domains.fewest(ask.tasks()).narrow(scope), rooms, reluctance)
            .or(() -> Packer.packAnywhere(nodes, ask, scope, rooms, reluctance));
  }

  /** All that outweighs how tightly tasks fit. */
  private static double dislike(
      Nodes nodes,
      Ask ask,
      Placement placement,
      Function<KnownNode, Room> rooms,
      ToDoubleFunction<KnownNode> reluctance) {
    Demand demand = ask.needs().getFirst().demand();
    return placement
        .seats()
        .map(Seat::node)
        .mapToDouble(
            node ->
                Math.floor(nodes.scorer().score(demand, node, rooms.apply(node)))
                    + reluctance.applyAsDouble(node)
                    + (demand.key().wholeNodes()
                        ? LARGER_WHOLE_NODE * node.empty().size(nodes.knownCapacity())
                        : 0))
        .sum();
  }

  /** Then the smallest go before any rack, since only they may stay within a limit or a budget. */
  private static boolean takesNodesOfSeveralSizes(Ask ask) {
    return ask.needs().stream()
        .map(Need::demand)
        .filter(demand -> demand.key().wholeNodes())
        .anyMatch(
            demand -> {
              Tally alike = new Tally();
              alike.add(demand.leastCharge(), demand.usable().cardinality());
              return !alike.holds(demand.usableCapacity());
            });
  }

  /** Whether it would fit under one value of the label. */
  static boolean fitsOneDomain(
      Nodes nodes,
      Ask ask,
      String label,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms) {
    return new Domains(nodes, ask, label, scope, rooms)
        .sufficient()
        .anyMatch(
            domain ->
                ask.needs().size() == 1
                    || Packer.fitsAlone(nodes, ask, domain.narrow(scope), rooms));
  }
}
