package dev.candor.scheduler.reservation;

import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.room.Room;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The rooms of some nodes as attempts leave them, with a running count of what an ask can use. */
final class FutureRooms {
  private final Nodes nodes;
  private final Ask ask;
  private final BitSet open;
  private final Map<KnownNode, Room> rooms = new HashMap<>();

  /** By need. */
  private final long[] copies;

  FutureRooms(Nodes nodes, Ask ask, BitSet open) {
    this.nodes = nodes;
    this.ask = ask;
    this.open = open;
    this.copies = new long[ask.needs().size()];
    nodes.among(open).forEach(node -> count(node, 1));
  }

  Room room(KnownNode node) {
    return rooms.getOrDefault(node, node.free());
  }

  void release(Seat seat) {
    count(seat.node(), -1);
    rooms.put(seat.node(), seat.give(room(seat.node())));
    count(seat.node(), 1);
  }

  private void count(KnownNode node, int sign) {
    for (int i = 0; i < copies.length; i++) {
      Demand demand = ask.needs().get(i).demand();
      copies[i] += demand.usable().get(node.index()) ? (long) sign * demand.copies(room(node)) : 0;
    }
  }

  /** The counts settle it for one group. Several may want the same room, so they must be packed. */
  boolean holdsAsk() {
    return IntStream.range(0, copies.length).allMatch(i -> copies[i] >= ask.needs().get(i).count())
        && ((copies.length == 1 && !ask.mindsNeighbours()) || pack(_ -> 0).isPresent());
  }

  Optional<Placement> pack(ToDoubleFunction<KnownNode> reluctance) {
    return Packer.pack(nodes, ask, this::scope, this::room, reluctance);
  }

  private BitSet scope(Demand demand) {
    BitSet scope = (BitSet) demand.usable().clone();
    scope.and(open);
    return scope;
  }
}
