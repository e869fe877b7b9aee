package dev.candor.cli.faults;

import dev.candor.cli.faults.SoakCluster.Member;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Something real that befalls a {@link SoakCluster}, and is then put right. */
enum Fault {
  KILL_LEADER,
  KILL_AGENT,
  KILL_DATABASE,
  FREEZE_LEADER,
  FREEZE_AGENT,
  RESTART_DATABASE,
  CUT_LEADER_FROM_DATABASE,
  CUT_AGENT,
  RESET_CONNECTIONS,
  KILL_ALL_SERVERS,
  /** The agent is cut off for longer than {@code node_timeout}. */
  LOSE_NODE;

  static final Duration NODE_TIMEOUT = Duration.ofSeconds(15);

  /** Often past the lease, and sometimes not. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(7);

  private static final Duration LONGEST_DEATH = Duration.ofSeconds(1);

  /** A process that it starts again may still be starting when the next fault comes. */
  void strike(SoakCluster cluster, RandomGenerator dice) throws IOException, InterruptedException {
    Member agent = cluster.agents.get(dice.nextInt(cluster.agents.size()));
    Duration silence = Duration.ofMillis(dice.nextLong(LONGEST_SILENCE.toMillis()));
    Duration death = Duration.ofMillis(dice.nextLong(LONGEST_DEATH.toMillis()));
    switch (this) {
      case KILL_LEADER -> kill(List.of(cluster.leader()), death);
      case KILL_AGENT -> kill(List.of(agent), death);
      case KILL_ALL_SERVERS -> kill(cluster.servers, death);
      case FREEZE_LEADER -> freeze(cluster.leader(), silence);
      case FREEZE_AGENT -> freeze(agent, silence);
      case CUT_LEADER_FROM_DATABASE -> cut(cluster.leader(), silence);
      case CUT_AGENT -> cut(agent, silence);
      case LOSE_NODE -> cut(agent, NODE_TIMEOUT.plusSeconds(1));
      case RESTART_DATABASE -> cluster.postgres.restart();
      case KILL_DATABASE -> {
        cluster.postgres.kill();
        Thread.sleep(death);
        cluster.postgres.restart();
      }
      case RESET_CONNECTIONS ->
          Stream.concat(cluster.servers.stream(), cluster.agents.stream())
              .flatMap(member -> member.relays.stream())
              .forEach(Relay::reset);
    }
  }

  private static void kill(List<Member> victims, Duration length) throws InterruptedException {
    victims.forEach(victim -> victim.process.kill());
    Thread.sleep(length);
    victims.forEach(Member::start);
  }

  private static void freeze(Member victim, Duration length)
      throws IOException, InterruptedException {
    victim.process.signal("STOP");
    try {
      Thread.sleep(length);
    } finally {
      victim.process.signal("CONT");
    }
  }

  private static void cut(Member victim, Duration length) throws InterruptedException {
    victim.relays.forEach(Relay::cut);
    try {
      Thread.sleep(length);
    } finally {
      victim.relays.forEach(Relay::mend);
    }
  }
}
