package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Slots;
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
  // In this order, and all ahead of how tightly the task fits, which is from 0 to 1.
  private static final double BORROWED = 8;
  private static final double NEEDLESS_GPU = 4;
  private static final double STRANDS_GPU = 2;

  /** Bounds on the search that follows when groups of different sizes do not pack greedily. */
  private static final int SEARCH_STEPS = 20_000;

  private static final int SEARCH_TASKS = 512;

  private final Nodes nodes;
  private final Function<Demand, BitSet> scope;
  private final Function<KnownNode, Room> rooms;
  private final ToDoubleFunction<KnownNode> reluctance;
  private final Map<KnownNode, Room> changed = new HashMap<>();
  private final List<Placement.Member> members = new ArrayList<>();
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
    Packer packer = new Packer(nodes, scope, rooms, reluctance);
    boolean packed =
        ask.tasks() == 1 ? packer.packOne(ask.needs().getFirst()) : packer.packGang(ask);
    return packed ? Optional.of(new Placement(packer.members)) : Optional.empty();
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
      double score = demand.copies(room) == 0 ? Double.MAX_VALUE : score(demand, node, room);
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
      for (; left > 0 && need.demand().copies(room(node)) > 0; left--) {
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
      Room before = room(node);
      if (need.demand().copies(before) > 0) {
        seat(need, node);
        if (search(needs, next, ranked, i, left - 1)) {
          return true;
        }
        members.removeLast();
        changed.put(node, before);
      }
    }
    return false;
  }

  private List<KnownNode> ranked(Demand demand) {
    BitSet allowed = scope.apply(demand);
    steps += allowed.cardinality();
    return nodes
        .among(allowed)
        .filter(node -> demand.copies(room(node)) > 0)
        .sorted(Comparator.comparingDouble(node -> score(demand, node, room(node))))
        .toList();
  }

  private Room room(KnownNode node) {
    return changed.computeIfAbsent(node, rooms);
  }

  private void seat(Need need, KnownNode node) {
    Seat seat = need.demand().seat(node, room(node));
    changed.put(node, seat.take(room(node)));
    members.add(new Placement.Member(need.group(), seat));
  }

  /** Lower is better. The tightest fit keeps large rooms whole for large tasks. */
  private double score(Demand demand, KnownNode node, Room room) {
    Amounts request = demand.request();
    double borrowing = node.pool().equals(demand.pool()) ? 0 : BORROWED;
    if (!demand.key().ceiling().isEmpty()) {
      // A whole node counts against a limit, which only the smallest may stay within.
      return borrowing + room.size(nodes.knownCapacity()) + reluctance.applyAsDouble(node);
    }
    long gpu = request.get(Slots.GPU);
    boolean takesLastCore = room.free(Slots.CPU) == request.get(Slots.CPU);
    return borrowing
        + (gpu == 0 && node.empty().free(Slots.GPU) > 0 ? NEEDLESS_GPU : 0)
        + (takesLastCore && room.free(Slots.GPU) > gpu ? STRANDS_GPU : 0)
        + room.size(nodes.knownCapacity())
        + reluctance.applyAsDouble(node);
  }
}
