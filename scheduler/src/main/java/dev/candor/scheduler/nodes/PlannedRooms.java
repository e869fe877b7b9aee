package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Room;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;

/** Caches a future room of each node, and which of those take a task, until the node changes. */
public final class PlannedRooms {
  /** Each takes a bit for each node, and building one costs a look at every node. */
  private static final int MOST = 4_096;

  private record Found(BitSet nodes, long position) {}

  private record Cached(Room room, long changedAt) {}

  private final Nodes nodes;
  private final Map<KnownNode, Cached> byNode = new HashMap<>();
  private final Function<KnownNode, Room> rooms;
  private final SequencedMap<Demand, Found> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long layout;

  /** Whoever changes one of these rooms must {@link Nodes#touch} its node. */
  public PlannedRooms(Nodes nodes, Function<KnownNode, Room> rooms) {
    this.nodes = nodes;
    this.rooms = rooms;
  }

  public Room of(KnownNode node) {
    followLayout();
    Cached cached = byNode.get(node);
    if (cached == null || cached.changedAt() != node.changedAt()) {
      cached = new Cached(rooms.apply(node), node.changedAt());
      byNode.put(node, cached);
    }
    return cached.room();
  }

  private void followLayout() {
    if (layout != nodes.layout()) {
      layout = nodes.layout();
      byNode.clear();
      byLastUse.clear();
    }
  }

  /** The usable nodes whose room takes a task. Callers must not change the set. */
  public BitSet fitting(Demand demand) {
    followLayout();
    Found known = byLastUse.get(demand);
    BitSet vacant = known == null ? new BitSet() : known.nodes();
    if (known == null) {
      nodes.among(demand.usable()).forEach(node -> look(demand, node, vacant));
    } else {
      nodes.changedSince(known.position(), node -> look(demand, node, vacant));
    }
    byLastUse.put(demand, new Found(vacant, nodes.journalEnd()));
    if (byLastUse.size() > MOST) {
      byLastUse.pollFirstEntry();
    }
    return vacant;
  }

  private void look(Demand demand, KnownNode node, BitSet vacant) {
    vacant.set(node.index(), demand.usable().get(node.index()) && demand.fits(of(node)));
  }
}
