package dev.candor.cli.people;

import dev.candor.cli.CandorProcess;
import dev.candor.client.CandorClient;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.federation.router.Router;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import dev.candor.server.notices.Destinations;
import dev.candor.server.provider.ProviderSettings;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The three ways into one cluster: its leader, a standby, and a router. */
final class Entrances implements AutoCloseable {
  static final String TOKEN = "the-admin's";

  private final Server leader;
  private final Server standby;
  private final Router router;

  Entrances(Path folder, ProviderSettings provider) {
    PostgresAddress federation = database();
    SharedStore shared = new SharedStore(database(), null, null);
    router = Router.start(options(folder.resolve("router"), null, provider), federation, null);
    leader =
        Server.start(
            options(folder.resolve("leader"), shared, provider),
            ClusterMembership.joining(federation, "east", null));
    standby =
        Server.start(
            options(folder.resolve("standby"), shared, provider),
            ClusterMembership.joining(federation, "east", null));
    admin("leader").applyConfig("queues: {default: {}, lab: {submitters: ['@lab', '@daemon']}}");
    CandorProcess.await(
        () -> "the cluster's joining",
        () -> !admin("router").federation().clusters().all().value().items().isEmpty());
  }

  private static PostgresAddress database() {
    return PostgresAddress.parse(
        PrivatePostgres.shared().newDatabase(), PrivatePostgres.shared().environment());
  }

  private static ServerOptions options(Path data, SharedStore shared, ProviderSettings provider) {
    return new ServerOptions(
        data, "127.0.0.1", 0, null, null, null, false, TOKEN, shared, provider, Destinations.NONE);
  }

  URI address(String way) {
    return Map.of(
            "leader", leader.address(), "standby", standby.address(), "router", router.address())
        .get(way);
  }

  List<URI> all() {
    return Stream.of("leader", "standby", "router").map(this::address).toList();
  }

  CandorClient admin(String way) {
    return new CandorClient(address(way), TOKEN);
  }

  @Override
  public void close() {
    router.close();
    standby.close();
    leader.close();
  }
}
