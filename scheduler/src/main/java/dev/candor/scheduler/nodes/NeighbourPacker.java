package dev.candor.scheduler.nodes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Packs an ask with rules on neighbours or preferences, where each seat changes which nodes are
 * left and liked.
 */
final class NeighbourPacker {
  /** Members that must be near each other follow the first, so it is tried in so many domains. */
  private static final int MOST_BEGINNINGS = 256;

  private final Nodes nodes;
  private final Ask ask;
  private final Function<KnownNode, Room> rooms;
  private boolean heedsPreferences;
  private final Map<Need, List<KnownNode>> ranked = new LinkedHashMap<>();

  /** {@code ranking} gives the nodes that have room for a demand, best first. */
  NeighbourPacker(
      Nodes nodes,
      Ask ask,
      Function<KnownNode, Room> rooms,
      Function<Demand, List<KnownNode>> ranking) {
    this.nodes = nodes;
    this.ask = ask;
    this.rooms = rooms;
    Packer.hardestFirst(ask).stream()
        .sorted(Comparator.comparing(this::follows))
        .forEach(need -> ranked.put(need, ranking.apply(need.demand())));
  }

  /** Whether it must be near the tasks of another group, which then go first. */
  private boolean follows(Need need) {
    return near(need).anyMatch(rule -> !need.demand().marks().contains(rule.mark()));
  }

  private static Stream<NeighbourRule> near(Need need) {
    return need.demand().key().constraints().neighbours().stream()
        .filter(rule -> rule.kind() == NeighbourRule.Kind.NEAR);
  }

  Optional<Placement> pack() {
    heedsPreferences = ask.hasPreferences();
    Optional<Placement> placement = search();
    if (placement.isPresent() || !heedsPreferences || ask.tasks() == 1) {
      return placement;
    }
    // Packing is inexact, and a mere wish must not lose a fit.
    heedsPreferences = false;
    return search();
  }

  private Optional<Placement> search() {
    Need first = ranked.keySet().iterator().next();
    List<NeighbourRule> near = ask.needs().stream().flatMap(NeighbourPacker::near).toList();
    NeighbourFilter untouched = NeighbourFilter.of(nodes, ask);
    Set<List<String>> tried = new HashSet<>();
    Stream<KnownNode> allowed =
        requireNonNull(ranked.get(first)).stream()
            .filter(node -> untouched.allows(first.demand(), node));
    for (Iterator<KnownNode> next = liked(allowed, preferences().get(first)).iterator();
        next.hasNext(); ) {
      KnownNode node = next.next();
      if (tried.add(
          near.stream().map(rule -> String.valueOf(rule.domainOf(node.node().spec()))).toList())) {
        if (ask.tasks() == 1) {
          return Optional.of(
              new Placement(
                  List.of(
                      new Placement.Entry(
                          first.group(), first.demand().seat(node, rooms.apply(node))))));
        }
        Optional<Placement> placement = beginAt(node);
        if (placement.isPresent() || tried.size() == MOST_BEGINNINGS) {
          return placement;
        }
      }
    }
    return Optional.empty();
  }

  private Map<Need, Preferences> preferences() {
    Map<Need, Preferences> byNeed = new LinkedHashMap<>();
    if (heedsPreferences) {
      ask.needs().forEach(need -> byNeed.put(need, new Preferences(nodes, need.demand())));
    }
    return byNeed;
  }

  private static Stream<KnownNode> liked(
      Stream<KnownNode> allowed, @Nullable Preferences preferences) {
    return preferences == null ? allowed : preferences.bestFirst(allowed.toList()).stream();
  }

  private Optional<Placement> beginAt(KnownNode beginning) {
    NeighbourFilter neighbours = NeighbourFilter.of(nodes, ask);
    Map<Need, Preferences> preferences = preferences();
    Map<KnownNode, Room> left = new HashMap<>();
    List<Placement.Entry> members = new ArrayList<>();
    for (Map.Entry<Need, List<KnownNode>> entry : ranked.entrySet()) {
      Demand demand = entry.getKey().demand();
      for (int i = 0; i < entry.getKey().count(); i++) {
        KnownNode node =
            members.isEmpty()
                ? beginning
                : liked(
                        entry.getValue().stream()
                            .filter(
                                each ->
                                    neighbours.allows(demand, each)
                                        && !(demand.key().onePerNode() && left.containsKey(each))
                                        && demand.fits(room(left, each))),
                        preferences.get(entry.getKey()))
                    .findFirst()
                    .orElse(null);
        if (node == null) {
          return Optional.empty();
        }
        Room room = room(left, node);
        Seat seat = demand.seat(node, room);
        left.put(node, seat.take(room));
        neighbours.seat(demand, node);
        preferences.values().forEach(each -> each.seat(demand, node));
        members.add(new Placement.Entry(entry.getKey().group(), seat));
      }
    }
    return Optional.of(new Placement(members));
  }

  private Room room(Map<KnownNode, Room> left, KnownNode node) {
    Room room = left.get(node);
    return room == null ? rooms.apply(node) : room;
  }
}
