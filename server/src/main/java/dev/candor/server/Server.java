package dev.candor.server;

import dev.candor.server.access.Tokens;
import dev.candor.server.advice.Advisers;
import dev.candor.server.advice.Runs;
import dev.candor.server.agents.Connections;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.JobEndings;
import dev.candor.server.http.Services;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.report.EventLog;
import dev.candor.server.report.Metrics;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Stores;
import dev.candor.store.Write;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private final Deque<AutoCloseable> parts;
  private final URI address;
  private final String adminToken;

  private Server(Deque<AutoCloseable> parts, URI address, String adminToken) {
    this.parts = parts;
    this.address = address;
    this.adminToken = adminToken;
  }

  /**
   * Returns once requests are served.
   *
   * @throws StartFailure with one sentence that says what to do
   */
  public static Server start(ServerOptions options) {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return start(options, parts);
    } catch (StoreFailure | Unavailable failure) {
      closeAll(parts);
      throw new StartFailure(
          "cannot use the store in %s (%s); mend that, or choose another folder with --data"
              .formatted(options.data(), failure.getMessage()));
    } catch (RuntimeException failure) {
      closeAll(parts);
      throw failure;
    }
  }

  private static Server start(ServerOptions options, Deque<AutoCloseable> parts) {
    StartingConfig config = options.config() == null ? null : StartingConfig.read(options.config());
    DataFolder folder = keep(parts, DataFolder.lock(options.data()));
    String adminToken = folder.chooseAdminToken(options.adminToken());
    Listener listener = keep(parts, Listener.bind(options));

    InstantSource clock = InstantSource.system();
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Store store = keep(parts, Stores.sqlite(folder.database(), registry));
    Tokens tokens = new Tokens();
    Connections connections = new Connections();
    JobEndings endings = new JobEndings();
    Runs runs = new Runs(store);
    List<Observer> observers =
        List.of(tokens, connections, new Metrics(registry, clock), new EventLog(), runs, endings);
    DecisionLoop loop = keep(parts, new DecisionLoop(store, observers, clock));

    Advisers advisers =
        new Advisers(loop, runs, Math.max(2, Runtime.getRuntime().availableProcessors() / 2));

    // Jetty and the store are each slow to start, so they start side by side.
    Services services =
        new Services(loop, store, tokens, connections, endings, advisers, registry, clock);
    CompletableFuture<HttpApi> http =
        CompletableFuture.supplyAsync(
            () -> HttpApi.start(services, listener::connector), Thread.ofPlatform()::start);
    parts.push(() -> http.join().close());

    String account = System.getProperty("user.name");
    if (config == null) {
      loop.start();
    } else {
      config.startWith(loop, account);
    }
    loop.ask(
        Commands.write(new Write.TokenSaved(tokens.admin(adminToken, account, clock.millis()))));
    folder.writeAdminToken(adminToken);

    http.join();
    listener.accept();
    folder.writeAddress(listener.address());
    LOG.info("listening on {}, with data in {}", listener.address(), options.data());
    return new Server(parts, listener.address(), adminToken);
  }

  /** Where clients on this machine reach it. */
  public URI address() {
    return address;
  }

  public String adminToken() {
    return adminToken;
  }

  /** Commits what was decided, and stops. Tasks go on running. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static <T extends AutoCloseable> T keep(Deque<AutoCloseable> parts, T part) {
    parts.push(part);
    return part;
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    // An interrupt is often why the caller closes, and must not cut the last commit short.
    boolean interrupted = Thread.interrupted();
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception failure) {
        LOG.warn("the server did not stop cleanly: {}", failure.toString());
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
