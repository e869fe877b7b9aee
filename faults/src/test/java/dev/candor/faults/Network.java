package dev.candor.faults;

import java.util.HashMap;
import java.util.Map;

/**
 * Carries messages as TCP does: in order within one connection, where a loss takes all that follows
 * with it. Connections overtake each other freely.
 */
final class Network {
  private record Route(Host from, Host to) {}

  private final World world;
  private final Map<Route, Long> cutUntil = new HashMap<>();

  /** One message in so many meets with an accident; 0 is none. */
  private int accidentOdds;

  Network(World world) {
    this.world = world;
  }

  void setAccidentOdds(int odds) {
    accidentOdds = odds;
  }

  /** In one direction only. What is sent meanwhile arrives afterwards. */
  void cut(Host from, Host to, long millis) {
    world.note(from.name, "FAULT: cannot reach %s for %d ms", to, millis);
    cutUntil.merge(new Route(from, to), world.now() + millis, Math::max);
  }

  boolean isCut(Host from, Host to) {
    return cutUntil.getOrDefault(new Route(from, to), 0L) > world.now();
  }

  /** One direction of one connection. */
  final class Stream {
    private final Route route;
    private final Runnable reset;
    private long lastArrival;
    private boolean dead;

    /** The reset tells both ends that the connection has broken. */
    Stream(Host from, Host to, Runnable reset) {
      this.route = new Route(from, to);
      this.reset = reset;
    }

    void send(String what, Runnable arrival) {
      if (dead) {
        return;
      }
      long delay = world.anyMillis(20);
      if (accidentOdds > 0 && world.oneIn(accidentOdds)) {
        switch (world.dice.nextInt(4)) {
          case 0 -> {
            note(what, "repeated");
            deliver(delay, arrival);
          }
          case 1 -> {
            delay = world.dice.nextLong(6_000);
            note(what, "delayed by " + delay + " ms");
          }
          case 2 -> {
            note(what, "lost without a word");
            dead = true;
            return;
          }
          default -> {
            note(what, "lost, and the connection breaks");
            dead = true;
            deliver(delay, reset);
            return;
          }
        }
      }
      deliver(delay, arrival);
    }

    private void note(String what, String accident) {
      world.note(route.from().name, "FAULT: %s to %s is %s", what, route.to(), accident);
    }

    private void deliver(long delay, Runnable arrival) {
      long leaves = Math.max(world.now(), cutUntil.getOrDefault(route, 0L));
      lastArrival = Math.max(lastArrival, leaves + delay);
      world.after(lastArrival - world.now(), arrival);
    }
  }
}
