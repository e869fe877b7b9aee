package dev.candor.scheduler.reservation;

import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Locality;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rooms of some nodes as attempts leave them, with a running count of what an ask can use. */
final class FutureRooms {
  private final Nodes nodes;
  private final Ask ask;
  private final BitSet open;
  private final Map<KnownNode, Room> rooms = new HashMap<>();

  /** Other jobs' reservations that will have begun by the moment, and not have ended. */
  private final List<Reservation> underWay = new ArrayList<>();

  /** Those that begin while the ask runs. */
  private final List<Reservation> ahead = new ArrayList<>();

  /** By need. */
  private final long[] copies;

  /** Null unless the ask must lie in one domain. */
  private final @Nullable Locality locality;

  /** For its first need: the copies in each domain, and how many domains have enough. */
  private final Map<String, Long> byDomain = new HashMap<>();

  private int sufficient;

  FutureRooms(Nodes nodes, Ask ask, BitSet open) {
    this.locality = ask.confinement() == null ? null : ask.locality();
    this.nodes = nodes;
    this.ask = ask;
    this.open = open;
    this.copies = new long[ask.needs().size()];
    nodes.among(open).forEach(node -> count(node, 1));
  }

  /** At the moment, with what other reservations hold then. */
  Room roomAtStart(KnownNode node) {
    Room room = released(node);
    for (Reservation other : underWay) {
      for (Seat seat : other.seats.getOrDefault(node, List.of())) {
        room = seat.take(room);
      }
    }
    return room;
  }

  /** The part of that which can be kept for the whole run. */
  private Room room(KnownNode node) {
    Room room = roomAtStart(node);
    for (Reservation other : ahead) {
      Room spare = other.spareRooms.get(node);
      room = spare == null ? room : room.intersect(spare);
    }
    return room;
  }

  private Room released(KnownNode node) {
    return rooms.getOrDefault(node, node.free());
  }

  void release(Seat seat) {
    count(seat.node(), -1);
    rooms.put(seat.node(), seat.give(released(seat.node())));
    count(seat.node(), 1);
  }

  /** Takes account of the others, for a run of this span from that moment. */
  void meet(List<Reservation> others, long moment, long span) {
    for (Reservation other : others) {
      Interval interval = other.interval();
      boolean holds = interval.contains(moment);
      boolean comes = !holds && interval.overlaps(moment, span);
      if (holds != underWay.contains(other) || comes != ahead.contains(other)) {
        List<KnownNode> shared =
            other.seats.keySet().stream().filter(node -> open.get(node.index())).toList();
        shared.forEach(node -> count(node, -1));
        underWay.remove(other);
        ahead.remove(other);
        if (holds || comes) {
          (holds ? underWay : ahead).add(other);
        }
        shared.forEach(node -> count(node, 1));
      }
    }
  }

  /** Takes a seat out of the spare of the reservations that begin while it is held. */
  void promise(Seat seat, Interval held) {
    for (Reservation other : Stream.concat(underWay.stream(), ahead.stream()).toList()) {
      if (held.contains(other.interval().from())) {
        other.spareRooms.computeIfPresent(seat.node(), (_, room) -> seat.take(room));
      }
    }
  }

  private void count(KnownNode node, int sign) {
    for (int i = 0; i < copies.length; i++) {
      Demand demand = ask.needs().get(i).demand();
      long change = demand.usable().get(node.index()) ? (long) sign * demand.copies(room(node)) : 0;
      copies[i] += change;
      String domain = i > 0 || locality == null ? null : locality.domainOf(node);
      if (domain != null) {
        long after = byDomain.merge(domain, change, Long::sum);
        int wanted = ask.needs().getFirst().count();
        sufficient += (after >= wanted ? 1 : 0) - (after - change >= wanted ? 1 : 0);
      }
    }
  }

  /** The counts settle it for one group. Several may want the same room, so they must be packed. */
  boolean holdsAsk() {
    return IntStream.range(0, copies.length).allMatch(i -> copies[i] >= ask.needs().get(i).count())
        && (locality == null || sufficient > 0)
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
