package dev.candor.scheduler.nodes;

import dev.candor.model.config.PoolConfig;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All known nodes, and the demands that live jobs put on them. */
public final class Nodes {
  /** One change of a node's free room. */
  record Change(KnownNode node, Room before, Room after) {}

  private static final int SHORTEST_JOURNAL = 64;

  private final Slots slots;
  private final List<KnownNode> all = new ArrayList<>();
  private final NavigableMap<String, KnownNode> byName = new TreeMap<>();
  private final Map<String, KnownNode> withDeadline = new TreeMap<>();
  private final Map<Demand.Key, Demand> demands = new LinkedHashMap<>();
  private final NodeScorer scorer;
  private final Neighbours neighbours = new Neighbours();

  /** Nodes of one size share theirs. */
  private final Map<Resources, Room> emptyRooms = new HashMap<>();

  private final Tally knownCapacity = new Tally();
  private final Tally liveCapacity = new Tally();
  private Pool root = Pool.root(List.of());
  private String rackLabel = "";
  private int nodesInRacks;

  /** Grows when a node joins or changes, or the pools do. */
  private long layout;

  private long measuredLayout = -1;
  private OptionalLong leastMemoryPerCore = OptionalLong.empty();

  /** Recent changes, from which a demand catches up without visiting every node. */
  private final List<Change> journal = new ArrayList<>();

  private long journalStart;

  private @Nullable Ranking byFreeRoom;
  private long rankedLayout;

  /** How many slots there were when the demands were last given theirs. */
  private int slotsSeen;

  public Nodes(Slots slots) {
    this.slots = slots;
    this.slotsSeen = slots.count();
    this.scorer = new NodeScorer(this, slots);
  }

  public void configure(List<PoolConfig> pools, String label) {
    rackLabel = label;
    nodesInRacks = (int) all.stream().filter(this::isInRack).count();
    root = Pool.root(pools);
    all.forEach(node -> node.setPool(root.innermost(node.node().spec().labels())));
    rearranged();
  }

  /** Adds or replaces a node, on which these seats are taken. */
  public void put(Node node, List<Seat> taken) {
    Amounts capacity = slots.amounts(node.spec().resources());
    reviewSlots();
    Room empty = emptyRooms.computeIfAbsent(capacity.resources(), _ -> Room.empty(capacity));
    Pool pool = root.innermost(node.spec().labels());
    KnownNode known = byName.get(node.spec().name());
    if (known == null) {
      known = new KnownNode(all.size(), node, capacity, empty, pool);
      all.add(known);
      byName.put(known.name(), known);
    } else {
      count(known, -1);
      known.redefine(node, capacity, empty, pool);
      Room free = empty;
      for (Seat seat : taken) {
        free = seat.take(free);
      }
      change(known, free);
    }
    count(known, 1);
    withDeadline.compute(
        known.name(), (name, _) -> node.drainDeadline() == null ? null : byName.get(name));
    layout++;
  }

  public void remove(KnownNode node) {
    count(node, -1);
    byName.remove(node.name());
    withDeadline.remove(node.name());
    all.remove(node.index());
    for (int index = node.index(); index < all.size(); index++) {
      all.get(index).setIndex(index);
    }
    rearranged();
  }

  /** To be called when a node or a queue may have named a resource for the first time. */
  public void reviewSlots() {
    if (slotsSeen != slots.count()) {
      slotsSeen = slots.count();
      demands.values().forEach(demand -> demand.renumber(slots.asked(demand.key().request())));
      scorer.adopt(scorer.recent());
    }
  }

  private void rearranged() {
    demands.values().forEach(Demand::forgetLayout);
    layout++;
  }

  /** The nodes whose drain has a deadline. */
  public Collection<KnownNode> withDeadline() {
    return withDeadline.values();
  }

  /** In the order of their indexes, which settles ties in placement. */
  public List<KnownNode> all() {
    return all;
  }

  private boolean isInRack(KnownNode node) {
    return node.node().spec().labels().containsKey(rackLabel);
  }

  boolean hasRacks() {
    return nodesInRacks > 0;
  }

  String rackLabel() {
    return rackLabel;
  }

  private void count(KnownNode node, int sign) {
    nodesInRacks += isInRack(node) ? sign : 0;
    knownCapacity.add(node.capacity(), sign);
    if (node.node().connected()) {
      liveCapacity.add(node.capacity(), sign);
    }
    demands.values().forEach(demand -> demand.count(node, sign));
  }

  public void take(Seat seat) {
    change(seat.node(), seat.take(seat.node().free()));
  }

  public void give(Seat seat) {
    change(seat.node(), seat.give(seat.node().free()));
  }

  /**
   * The one place where a room changes. Every cache of rooms follows the journal that this writes,
   * or else the {@link #layout}, so no caller invalidates any.
   */
  private void change(KnownNode node, Room after) {
    // Past this length, visiting every node is cheaper than catching up.
    int kept = Math.max(SHORTEST_JOURNAL, all.size());
    if (journal.size() >= 2 * kept) {
      journal.subList(0, kept).clear();
      journalStart += kept;
    }
    journal.add(new Change(node, node.free(), after));
    node.setFree(after, journalEnd() - 1);
  }

  /** Notes that the node's future has changed, though its free room has not. */
  public void touch(KnownNode node) {
    change(node, node.free());
  }

  public Neighbours neighbours() {
    return neighbours;
  }

  public NodeScorer scorer() {
    return scorer;
  }

  /** The shared demand with this key. Each call is paired with a {@link #release}. */
  public Demand acquire(Demand.Key key) {
    Demand withoutWindows = key.windows().isEmpty() ? null : acquire(key.withoutWindows());
    Demand demand =
        demands.computeIfAbsent(
            key, _ -> new Demand(this, key, slots.asked(key.request()), withoutWindows));
    demand.countHolder(1);
    return demand;
  }

  public void release(Demand demand) {
    if (demand.countHolder(-1) == 0) {
      demands.remove(demand.key());
    }
    if (!demand.key().windows().isEmpty()) {
      release(demand.withoutWindows());
    }
  }

  /** Offers the nodes, those with the most free room first, until the visitor returns false. */
  public void visitRoomiest(Predicate<KnownNode> visitor) {
    if (byFreeRoom == null || rankedLayout != layout) {
      rankedLayout = layout;
      byFreeRoom = new Ranking(this, node -> -node.free().size(knownCapacity));
    }
    byFreeRoom.visit(visitor);
  }

  public Optional<KnownNode> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  public Collection<KnownNode> byName() {
    return byName.values();
  }

  public KnownNode at(int index) {
    return all.get(index);
  }

  public Stream<KnownNode> among(BitSet set) {
    return set.stream().mapToObj(all::get);
  }

  /** Of all nodes, down or not. */
  public Tally knownCapacity() {
    return knownCapacity;
  }

  /** Of the nodes that are not down. Shares are parts of this. */
  public Tally liveCapacity() {
    return liveCapacity;
  }

  /** Among the nodes that offer both, in bytes. */
  public OptionalLong leastMemoryPerCore() {
    if (measuredLayout != layout) {
      measuredLayout = layout;
      leastMemoryPerCore =
          all.stream()
              .map(node -> node.capacity().resources())
              .filter(offer -> offer.get(Resources.CPU) > 0 && offer.get(Resources.MEMORY) > 0)
              .mapToLong(
                  offer ->
                      (long)
                          ((double) offer.get(Resources.MEMORY)
                              * Resources.WHOLE
                              / Math.max(Resources.WHOLE, offer.get(Resources.CPU))))
              .min();
    }
    return leastMemoryPerCore;
  }

  public long layout() {
    return layout;
  }

  Amounts amounts(Resources resources) {
    return slots.amounts(resources.withoutZeros());
  }

  Pool pool(@Nullable String name) {
    return root.find(name).orElseThrow();
  }

  long journalEnd() {
    return journalStart + journal.size();
  }

  /** Grows whenever the same rooms might be packed another way. */
  long packingLayout() {
    return layout + scorer.revision();
  }

  /** Whether the changes from this position on are still in the journal. */
  boolean remembers(long position) {
    return position >= journalStart;
  }

  /** Hands over, once each, the nodes that have changed from this position on. */
  void changedSince(long position, Consumer<KnownNode> reader) {
    if (remembers(position)) {
      for (long at = position; at < journalEnd(); at++) {
        KnownNode node = change(at).node();
        if (node.changedAt() == at) {
          reader.accept(node);
        }
      }
    } else {
      for (KnownNode node : all) {
        if (node.changedAt() >= position) {
          reader.accept(node);
        }
      }
    }
  }

  Change change(long position) {
    return journal.get((int) (position - journalStart));
  }
}
