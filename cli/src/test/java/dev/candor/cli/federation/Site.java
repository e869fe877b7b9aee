package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.Agent;
import dev.candor.agent.AgentOptions;
import dev.candor.agent.Isolation;
import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.cli.CandorProcess;
import dev.candor.cli.ExpectedWarning;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.model.api.JobView;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.store.database.PostgresAddress;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;

/** A real server with a real agent "n1", in this JVM. Routers reach it through its link. */
final class Site implements AutoCloseable {
  static final String CONFIG =
      "{preemption: {rules: [priority], after: 1s}, queues: {default: {}, lab: {}}}";

  final String name;
  final Link link;
  private final Path folder;
  private final PostgresAddress federation;
  private final Agent agent;
  private final ExpectedWarning loss;
  private volatile Server server;

  /** It has not joined yet. */
  Site(Path parent, String name, String resources, PostgresAddress federation) throws Exception {
    this.name = name;
    this.folder = parent.resolve(name);
    this.federation = federation;
    server = Server.start(options(folder, 0, null));
    loss = ExpectedWarning.ofLosing(server.address());
    link = new Link(() -> server.address());
    client().applyConfig(CONFIG);
    agent =
        Agent.start(
            new AgentOptions(
                List.of(server.address()),
                server.adminToken(),
                folder.resolve("agent"),
                "n1",
                Resources.parse(resources),
                new TreeMap<>(),
                null,
                SSLContext.getDefault(),
                true,
                AgentLimits.DEFAULT,
                ClientSetup.NONE,
                CheckOptions.DEFAULT,
                Isolation.DEFAULT));
    assertThat(agent.awaitConnected(CandorProcess.PATIENCE)).isTrue();
  }

  static ServerOptions options(Path data, int port, String token) {
    return new ServerOptions(data, "127.0.0.1", port, null, null, null, false, token, null);
  }

  void stop() {
    loss.expect();
    server.close();
  }

  /** Stops it, and gives what puts its store back as it is now. */
  Callable<Path> backUp() throws IOException {
    stop();
    Path store = folder.resolve("candor.db");
    Path copy = Files.copy(store, folder.resolve("backup.db"));
    return () -> Files.move(copy, store, StandardCopyOption.REPLACE_EXISTING);
  }

  /** Changes its store behind its server's back. */
  void alter(String sql) throws SQLException {
    try (Connection store =
        DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("candor.db"))) {
      store.createStatement().execute(sql);
    }
  }

  /** Starts its server anew, as a member under this name. */
  void join(String cluster) {
    join(cluster, link.address());
  }

  /** The link carries no WebSockets. */
  void joinDirectly(String cluster) {
    join(cluster, server.address());
  }

  private void join(String cluster, URI advertised) {
    stop();
    server =
        Server.start(
            options(folder, server.address().getPort(), null),
            ClusterMembership.joining(federation, cluster, advertised));
    CandorProcess.await(
        () -> "its node",
        () -> client().nodes().all().value().items().getFirst().state() != NodeState.DOWN);
  }

  CandorClient client() {
    return new CandorClient(server.address(), server.adminToken());
  }

  Http http(String token) {
    return new Http(server.address(), token == null ? server.adminToken() : token);
  }

  List<JobView> jobs() {
    return client().jobs(JobFilter.ALL).all().value().items();
  }

  void cancelAll() {
    jobs().stream()
        .filter(job -> !job.state().hasEnded())
        .forEach(job -> client().cancel(job.id()));
    CandorProcess.await(
        () -> "the end of " + jobs(),
        () -> jobs().stream().allMatch(job -> job.state().hasEnded()));
  }

  @Override
  public void close() {
    agent.close();
    server.close();
    link.close();
  }
}
