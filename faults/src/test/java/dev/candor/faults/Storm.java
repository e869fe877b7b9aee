package dev.candor.faults;

import dev.candor.store.Leader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the faults. Each ends by itself, and {@link #calm} ends those that would not. */
final class Storm {
  private static final long LONGEST_FAULT_MILLIS = 15_000;

  private final Stage stage;
  private final World world;
  private final List<VirtualServer> servers;
  private final List<VirtualAgent> agents;
  private final List<Host> hosts = new ArrayList<>();
  private final List<Runnable> faults =
      List.of(
          () -> strike(server()),
          this::setTrap,
          this::setTrap,
          this::setTrap,
          this::spoilCommit,
          this::cutDatabase,
          this::partition,
          this::isolateNode,
          this::strikeAgent,
          this::moveClock,
          this::splitBrain,
          this::hurryLeader);

  Storm(Stage stage, List<VirtualAgent> agents) {
    this.stage = stage;
    this.world = stage.world();
    this.servers = List.copyOf(stage.servers().values());
    this.agents = agents;
    servers.forEach(server -> hosts.add(server.host));
    agents.forEach(agent -> hosts.add(agent.host));
    hosts.add(stage.database().host);
  }

  /** Each run leaves some kinds out, so that the others come thick enough to meet. */
  void plan(long withinMillis) {
    stage.network().setAccidentOdds(world.pick(List.of(0, 15, 50, 200)));
    List<Runnable> kinds = Stream.generate(() -> world.pick(faults)).limit(5).toList();
    for (int left = world.dice.nextInt(2, 16); left > 0; left--) {
      world.after(world.dice.nextLong(withinMillis), world.pick(kinds));
    }
    world.after(withinMillis, this::calm);
  }

  private void calm() {
    world.note("", "no more faults");
    stage.network().setAccidentOdds(0);
    stage.traps().clear();
    stage.database().setNextCommit(VirtualDatabase.Fate.CONFIRMED);
  }

  private long length() {
    return world.oneIn(3) ? world.anyMillis(4_000) : world.dice.nextLong(LONGEST_FAULT_MILLIS);
  }

  /** Mostly the leader. */
  private VirtualServer server() {
    List<VirtualServer> leaders = servers.stream().filter(VirtualServer::seemsToLead).toList();
    return world.pick(leaders.isEmpty() || world.oneIn(4) ? servers : leaders);
  }

  private void strike(VirtualServer server) {
    if (world.oneIn(2)) {
      server.kill(length());
    } else {
      server.freeze(length());
    }
  }

  private void setTrap() {
    stage.traps().set(world.pick(List.of(Traps.Point.values())), this::strike);
  }

  private void spoilCommit() {
    stage
        .database()
        .setNextCommit(
            world.oneIn(2) ? VirtualDatabase.Fate.KEPT_UNCONFIRMED : VirtualDatabase.Fate.UNDONE);
  }

  private void cutDatabase() {
    long millis = length();
    for (VirtualServer server : world.oneIn(3) ? servers : List.of(server())) {
      stage.network().cut(server.host, stage.database().host, millis);
    }
  }

  private void partition() {
    Host node = world.pick(agents).host;
    Host server = server().host;
    long millis = length();
    int directions = world.dice.nextInt(3);
    if (directions != 0) {
      stage.network().cut(node, server, millis);
    }
    if (directions != 1) {
      stage.network().cut(server, node, millis);
    }
  }

  private void isolateNode() {
    Host node = world.pick(agents).host;
    long millis = length();
    for (VirtualServer server : servers) {
      stage.network().cut(node, server.host, millis);
      stage.network().cut(server.host, node, millis);
    }
  }

  /** The lease ends early and its holder cannot know, while one node reaches no other server. */
  private void splitBrain() {
    VirtualServer deposed = server();
    Host database = stage.database().host;
    Host node = world.pick(agents).host;
    stage.network().cut(deposed.host, database, LONGEST_FAULT_MILLIS);
    database.moveClock(Leader.TERM.toMillis());
    for (VirtualServer other : servers) {
      if (!other.equals(deposed)) {
        stage.network().cut(node, other.host, LONGEST_FAULT_MILLIS);
      }
    }
  }

  /** The leader's clock jumps ahead a little, while a node counts on its whole timeout. */
  private void hurryLeader() {
    isolateNode();
    world.after(world.anyMillis(3_000), () -> server().host.moveClock(world.dice.nextLong(4_000)));
  }

  private void strikeAgent() {
    VirtualAgent agent = world.pick(agents);
    switch (world.dice.nextInt(4)) {
      case 0 -> agent.freeze(length());
      case 1 -> agent.cutPower(length());
      default -> agent.kill(length());
    }
  }

  private void moveClock() {
    Host host = world.pick(List.of(world.pick(hosts), server().host, stage.database().host));
    long millis =
        world.dice.nextLong(
            world.pick(List.of(10_000L, 120_000L, Duration.ofDays(3 * 365).toMillis())));
    host.moveClock(world.oneIn(2) ? millis : -millis);
  }
}
