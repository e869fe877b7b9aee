package dev.candor.cli.faults;

import dev.candor.cli.CandorProcess;
import dev.candor.client.CandorClient;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Three servers, their PostgreSQL and some agents. Each server reaches the database, and each agent
 * each server, through a relay of its own.
 */
final class SoakCluster implements AutoCloseable {
  private static final int SERVERS = 3;
  private static final int CORES = 8;

  final PrivatePostgres postgres = PrivatePostgres.start();
  final List<Member> servers = new ArrayList<>();
  final List<Member> agents = new ArrayList<>();
  private final List<URI> addresses = new ArrayList<>();
  private final ProcessCluster processes;

  /** A server or an agent, through all its runs. */
  static final class Member {
    final String name;
    final List<Relay> relays;
    CandorProcess process;
    private Supplier<CandorProcess> starter;

    Member(String name, List<Relay> relays, Supplier<CandorProcess> starter) {
      this.name = name;
      this.relays = relays;
      this.starter = starter;
      start();
    }

    void start() {
      process = starter.get();
    }

    boolean leads() {
      String log = process.err();
      return log.lastIndexOf("this server leads") > log.lastIndexOf("this server stands by");
    }
  }

  SoakCluster(ProcessCluster processes) {
    this.processes = processes;
  }

  void start(String config, int agentCount) throws IOException {
    URI database = URI.create(postgres.newDatabase());
    processes.writeConfig(config);
    for (int number = 1; number <= SERVERS; number++) {
      Relay relay = new Relay(database);
      String name = "s" + number;
      servers.add(new Member(name, List.of(relay), () -> spawn(name, 0, database, relay)));
    }
    for (Member server : servers) {
      URI address = processes.awaitAddress(server.name);
      addresses.add(address);
      server.starter =
          () -> spawn(server.name, address.getPort(), database, server.relays.getFirst());
    }
    for (int number = 1; number <= agentCount; number++) {
      List<Relay> relays = new ArrayList<>();
      for (URI address : addresses) {
        relays.add(new Relay(address));
      }
      String name = "n" + number;
      List<URI> via = relays.stream().map(Relay::address).toList();
      agents.add(new Member(name, relays, () -> processes.spawnAgent(via, Map.of(), name, CORES)));
    }
    agents.forEach(agent -> ProcessCluster.connected(agent.process));
  }

  private CandorProcess spawn(String name, int port, URI database, Relay relay) {
    String url =
        "postgresql://%s@%s%s"
            .formatted(database.getUserInfo(), relay.address().getAuthority(), database.getPath());
    return processes.spawnServer(name, port, postgres.environment(), "--database", url);
  }

  CandorClient client() {
    return ProcessCluster.client(addresses);
  }

  /** Waits until just one server says that it leads. */
  Member leader() {
    List<Member> leaders = new ArrayList<>();
    processes.await(
        "one leader",
        () -> {
          leaders.clear();
          servers.stream().filter(Member::leads).forEach(leaders::add);
          return leaders.size() == 1;
        });
    return leaders.getFirst();
  }

  @Override
  public void close() throws IOException {
    try (postgres) {
      agents.forEach(agent -> agent.process.close());
      processes.close();
    }
    for (Member member : Stream.concat(servers.stream(), agents.stream()).toList()) {
      for (Relay relay : member.relays) {
        relay.close();
      }
    }
  }
}
