package dev.candor.scheduler.nodes;

import dev.candor.model.text.Names;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Finds seats for an ask in some state of the nodes: the present, a forecast or a trial. */
public final class Packer {
  /** Bounds on the search that follows when groups of different sizes do not pack greedily. */
  private static final int SEARCH_STEPS = 20_000;

  private static final int SEARCH_TASKS = 512;

  private final Nodes nodes;
  private final Function<Demand, BitSet> scope;
  private final Function<KnownNode, Room> rooms;
  private final ToDoubleFunction<KnownNode> reluctance;
  private final Map<KnownNode, Room> changed = new HashMap<>();
  private final List<Placement.Entry> members = new ArrayList<>();
  private int steps;

  private Packer(
      Nodes nodes,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms,
      ToDoubleFunction<KnownNode> reluctance) {
    this.nodes = nodes;
    this.scope = scope;
    this.rooms = rooms;
    this.reluctance = reluctance;
  }

  /** Packs onto the nodes that {@code scope} allows each demand, given their rooms. */
  public static Optional<Placement> pack(
      Nodes nodes, Ask ask, Function<Demand, BitSet> scope, Function<KnownNode, Room> rooms) {
    return pack(nodes, ask, scope, rooms, _ -> 0);
  }

  /** The same, adding {@code reluctance} to each node's score. */
  public static Optional<Placement> pack(
      Nodes nodes,
      Ask ask,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms,
      ToDoubleFunction<KnownNode> reluctance) {
    return DomainPacker.pack(nodes, ask, scope, rooms, reluctance);
  }

  /** With no regard to racks or topology. */
  static Optional<Placement> packAnywhere(
      Nodes nodes,
      Ask ask,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms,
      ToDoubleFunction<KnownNode> reluctance) {
    Packer packer = new Packer(nodes, scope, rooms, reluctance);
    if (ask.mindsNeighbours() || ask.hasPreferences()) {
      Optional<Placement> found = new NeighbourPacker(nodes, ask, rooms, packer::ranked).pack();
      if (found.isPresent() || ask.mindsNeighbours()) {
        return found;
      }
      packer.steps = 0;
    }
    boolean packed =
        ask.tasks() == 1 ? packer.packOne(ask.needs().getFirst()) : packer.packGang(ask);
    return packed ? Optional.of(placement(ask, packer.members)) : Optional.empty();
  }

  /** Whether {@link #pack} would find a place. Tasks that are all alike need only be counted. */
  public static boolean fits(
      Nodes nodes, Ask ask, Function<Demand, BitSet> scope, Function<KnownNode, Room> rooms) {
    if (ask.needs().size() > 1 || ask.mindsNeighbours()) {
      return pack(nodes, ask, scope, rooms).isPresent();
    }
    String label = ask.confinement();
    if (label != null) {
      return DomainPacker.fitsOneDomain(nodes, ask, label, scope, rooms);
    }
    Demand demand = ask.needs().getFirst().demand();
    BitSet allowed = scope.apply(demand);
    long left = ask.tasks();
    for (int at = allowed.nextSetBit(0); at >= 0 && left > 0; at = allowed.nextSetBit(at + 1)) {
      left -= demand.copies(rooms.apply(nodes.at(at)));
    }
    return left <= 0;
  }

  /** Whether a gang would fit, wherever other pods were. */
  static boolean fitsAlone(
      Nodes nodes, Ask ask, Function<Demand, BitSet> scope, Function<KnownNode, Room> rooms) {
    return new Packer(nodes, scope, rooms, _ -> 0).packGang(ask);
  }

  /**
   * Packs into the present, where {@code available} is the part of a node's free room that may be
   * taken. It looks only at the nodes that it needs, in the order that their free room gives them.
   */
  public static Optional<Placement> packNow(
      Nodes nodes, Ask ask, Function<KnownNode, Room> available) {
    if (DomainPacker.mindsRacks(nodes, ask)) {
      return DomainPacker.keepRacksWhole(nodes, ask, available);
    }
    if (ask.needs().size() > 1
        || ask.mindsNeighbours()
        || ask.hasPreferences()
        || ask.locality() != null) {
      return pack(nodes, ask, Demand::roomy, available);
    }
    Need need = ask.needs().getFirst();
    Demand demand = need.demand();
    List<Placement.Entry> members = new ArrayList<>(1);
    nodes
        .scorer()
        .visit(
            demand,
            node -> {
              for (Room room = available.apply(node); demand.fits(room); ) {
                Seat seat = demand.seat(node, room);
                members.add(new Placement.Entry(need.group(), seat));
                if (members.size() == need.count()) {
                  return false;
                }
                if (demand.key().onePerNode()) {
                  break;
                }
                room = seat.take(room);
              }
              return true;
            });
    return members.size() == need.count() ? Optional.of(placement(ask, members)) : Optional.empty();
  }

  /** With a node each, members take their ranks in the order in which people list nodes. */
  private static Placement placement(Ask ask, List<Placement.Entry> members) {
    if (ask.needs().getFirst().demand().key().onePerNode()) {
      members.sort(
          Comparator.comparing(member -> member.seat().node().name(), Names.NATURAL_ORDER));
    }
    return new Placement(members);
  }

  /** The groups with the fewest places come first, since they have the least choice. */
  public static List<Need> hardestFirst(Ask ask) {
    return ask.needs().stream()
        .sorted(Comparator.comparingLong(need -> need.demand().suitableCopies()))
        .toList();
  }

  private boolean packOne(Need need) {
    Demand demand = need.demand();
    BitSet allowed = scope.apply(demand);
    KnownNode best = null;
    double bestScore = Double.MAX_VALUE;
    for (int index = allowed.nextSetBit(0); index >= 0; index = allowed.nextSetBit(index + 1)) {
      KnownNode node = nodes.at(index);
      Room room = rooms.apply(node);
      double score = demand.fits(room) ? score(demand, node, room) : Double.MAX_VALUE;
      if (score < bestScore) {
        best = node;
        bestScore = score;
      }
    }
    if (best != null) {
      seat(need, best);
    }
    return best != null;
  }

  private boolean packGang(Ask ask) {
    List<Need> needs = hardestFirst(ask);
    if (needs.stream().allMatch(this::fill)) {
      return true;
    }
    changed.clear();
    members.clear();
    return needs.size() > 1 && ask.tasks() <= SEARCH_TASKS && search(needs, 0, List.of(), 0, 0);
  }

  private boolean fill(Need need) {
    int left = need.count();
    for (KnownNode node : ranked(need.demand())) {
      for (; left > 0 && takes(need.demand(), node); left--) {
        seat(need, node);
      }
    }
    return left == 0;
  }

  /** Seats {@code left} more of the group before {@code next} on nodes from {@code from} on. */
  private boolean search(List<Need> needs, int next, List<KnownNode> ranked, int from, int left) {
    if (left == 0) {
      return next == needs.size()
          || search(needs, next + 1, ranked(needs.get(next).demand()), 0, needs.get(next).count());
    }
    Need need = needs.get(next - 1);
    for (int i = from; i < ranked.size() && steps++ < SEARCH_STEPS; i++) {
      KnownNode node = ranked.get(i);
      Room before = changed.get(node);
      if (takes(need.demand(), node)) {
        seat(need, node);
        if (search(needs, next, ranked, i, left - 1)) {
          return true;
        }
        members.removeLast();
        changed.compute(node, (_, _) -> before);
      }
    }
    return false;
  }

  private List<KnownNode> ranked(Demand demand) {
    BitSet allowed = scope.apply(demand);
    steps += allowed.cardinality();
    return ScoredNode.lowestFirst(
        nodes.among(allowed).filter(node -> takes(demand, node)),
        node -> score(demand, node, room(node)));
  }

  private boolean takes(Demand demand, KnownNode node) {
    return demand.fits(room(node)) && !(demand.key().onePerNode() && changed.containsKey(node));
  }

  private Room room(KnownNode node) {
    Room room = changed.get(node);
    return room == null ? rooms.apply(node) : room;
  }

  private void seat(Need need, KnownNode node) {
    Seat seat = need.demand().seat(node, room(node));
    changed.put(node, seat.take(room(node)));
    members.add(new Placement.Entry(need.group(), seat));
  }

  private double score(Demand demand, KnownNode node, Room room) {
    return nodes.scorer().score(demand, node, room) + reluctance.applyAsDouble(node);
  }
}
