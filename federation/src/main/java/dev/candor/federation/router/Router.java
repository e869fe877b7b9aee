package dev.candor.federation.router;

import dev.candor.federation.calls.Clusters;
import dev.candor.federation.store.FederationStore;
import dev.candor.model.api.Role;
import dev.candor.server.DataFolder;
import dev.candor.server.Listener;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.StartFailure;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ChangeRoute;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.Logins;
import dev.candor.server.http.Route;
import dev.candor.server.http.ServiceRoutes;
import dev.candor.server.http.TokenRoutes;
import dev.candor.server.intake.Intake;
import dev.candor.server.relay.SocketRelay;
import dev.candor.server.steps.StepSocket;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredToken;
import dev.candor.store.database.PostgresAddress;
import io.javalin.config.JavalinConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running router. It keeps nothing between requests that another router would need. */
public final class Router implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Router.class);
  private static final int CONNECTIONS = 8;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final URI address;

  private Router(ServerOptions options, PostgresAddress database, @Nullable SSLContext trust) {
    try {
      address = open(options, database, trust);
    } catch (StoreFailure failure) {
      close();
      throw new StartFailure(
          "cannot use the federation's store in %s (%s); fix that, or choose another with --federation"
              .formatted(database, failure.getMessage()));
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /**
   * Returns once requests are answered.
   *
   * @param options of which a configuration and a shared store do not apply
   * @param trust what it trusts in calling clusters; null for Java's authorities
   * @throws StartFailure with one sentence that says what to do
   */
  public static Router start(
      ServerOptions options, PostgresAddress database, @Nullable SSLContext trust) {
    return new Router(options, database, trust);
  }

  private URI open(ServerOptions options, PostgresAddress database, @Nullable SSLContext trust) {
    DataFolder folder = keep(DataFolder.lock(options.data()));
    Listener listener = keep(Listener.bind(options));
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    FederationStore store = keep(FederationStore.open(database, CONNECTIONS, registry));
    storeAdminToken(store, folder, options.adminToken());
    Federation federation = new Federation(store, keep(new Clusters(trust, registry)));
    Authenticator door = new Authenticator(store);
    Logins logins = new Logins(door, InstantSource.system(), options.newProvider());
    JobRoutes jobs = new JobRoutes(federation);
    List<Route> routes = new ArrayList<>();
    Stream.of(
            jobs.routes(),
            new ListRoutes(federation).routes(),
            new ReportRoutes(federation).routes(),
            new ClusterRoutes(federation).routes(),
            new FederationRoutes(federation).routes(),
            new TokenRoutes(door, InstantSource.system()).routes(),
            new ChangeRoute(federation.store::changes).routes(),
            logins.routes(),
            List.of(
                Route.get(
                    "/v1/whoami", Route.Access.READERS, call -> call.reply(call.caller().view()))),
            new ServiceRoutes(registry, federation::members, () -> Description.of(routes)).routes())
        .forEach(routes::addAll);
    Consumer<JavalinConfig> steps =
        config -> {
          config.routes.wsBeforeUpgrade(
              StepSocket.PATH,
              context -> {
                Caller caller = door.admit(context).orElseThrow();
                jobs.relayStep(context, caller, door.stillAdmits(caller));
              });
          config.routes.ws(
              StepSocket.PATH, socket -> SocketRelay.configure(socket, StepSocket::limit));
        };
    keep(
        HttpApi.start(
            routes, new Intake(registry), door::admit, logins, steps, listener::connector));
    listener.accept();
    folder.writeAddress(listener.address());
    LOG.info("routing on {}, for the federation in {}", listener.address(), database);
    return listener.address();
  }

  /** The federation has one. A later router leaves it as it finds it, unless it was given one. */
  private static void storeAdminToken(
      FederationStore store, DataFolder folder, @Nullable String given) {
    String secret = folder.chooseAdminToken(given);
    String hash = Secrets.hash(secret);
    // The folder comes first, so that no crash leaves a token in the store that nobody has.
    folder.writeAdminToken(secret);
    store.saveToken(
        new StoredToken(
            StoredToken.ADMIN_ID,
            hash,
            System.getProperty("user.name"),
            Role.ADMIN,
            System.currentTimeMillis()),
        given != null);
    if (store.token(hash).isEmpty()) {
      folder.deleteAdminToken();
      LOG.info("the federation's admin token is in the data folder of its first router");
    }
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  /** Where clients on this machine reach it. */
  public URI address() {
    return address;
  }

  @Override
  public synchronized void close() {
    Server.closeAll(parts);
  }
}
