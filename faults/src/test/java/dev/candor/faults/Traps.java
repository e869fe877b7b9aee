package dev.candor.faults;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/** Faults that wait for a server to reach one point on the way from a request to its reply. */
final class Traps {
  /** Between any two of these, a server may die or freeze. */
  enum Point {
    HOLDS_THE_LEASE,
    LOADED,
    DECIDED,
    ABOUT_TO_COMMIT,
    COMMITTED,
    SENT_AN_ORDER,
    SENT_A_REPLY
  }

  private final World world;
  private final Map<Point, Consumer<VirtualServer>> set = new EnumMap<>(Point.class);

  Traps(World world) {
    this.world = world;
  }

  void set(Point point, Consumer<VirtualServer> fault) {
    set.put(point, fault);
  }

  void clear() {
    set.clear();
  }

  void reach(Point point, VirtualServer server) {
    Consumer<VirtualServer> fault = set.remove(point);
    if (fault != null) {
      world.note(server.host.name, "has reached %s", point);
      fault.accept(server);
    }
  }
}
