package dev.candor.server;

import dev.candor.server.access.Tokens;
import dev.candor.server.advice.Advisers;
import dev.candor.server.agents.Connections;
import dev.candor.server.delivery.Couriers;
import dev.candor.server.http.HttpApi;
import dev.candor.server.intake.Intake;
import dev.candor.server.lead.Duty;
import dev.candor.server.lead.Leadership;
import dev.candor.server.lead.LeaseKeeper;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.IsolatedObserver;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Orchestrator;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.output.OutputCopier;
import dev.candor.server.output.OutputWriter;
import dev.candor.server.report.EventLog;
import dev.candor.server.report.Metrics;
import dev.candor.server.routes.ClusterEndpoints;
import dev.candor.server.routes.JobEndWaiters;
import dev.candor.server.routes.Membership;
import dev.candor.server.routes.Services;
import dev.candor.server.standby.Standby;
import dev.candor.server.steps.Attendance;
import dev.candor.server.steps.OpenSteps;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private final Deque<AutoCloseable> parts;
  private final URI address;
  private final Supplier<String> adminToken;

  private Server(Deque<AutoCloseable> parts, URI address, Supplier<String> adminToken) {
    this.parts = parts;
    this.address = address;
    this.adminToken = adminToken;
  }

  /**
   * Returns once requests are answered: by this server, through it by the leader, or with 503 while
   * a shared database is away.
   *
   * @throws StartFailure with one sentence that says what to do
   */
  public static Server start(ServerOptions options) {
    return start(options, null, null);
  }

  /** The same, as a member of a federation unless {@code joining} is null. */
  public static Server start(ServerOptions options, Membership.@Nullable Joining joining) {
    return start(options, joining, null);
  }

  /**
   * The same, with the nodes of the orchestrator unless that is null. The server starts and closes
   * it.
   */
  public static Server start(
      ServerOptions options,
      Membership.@Nullable Joining joining,
      @Nullable Orchestrator orchestrator) {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return start(options, joining, orchestrator, parts);
    } catch (StoreFailure | Unavailable failure) {
      closeAll(parts);
      throw new StartFailure(
          "cannot use the store in %s (%s); fix that, or choose another %s"
              .formatted(
                  storeName(options),
                  failure.getMessage(),
                  options.shared() == null ? "folder with --data" : "with --database"));
    } catch (RuntimeException failure) {
      closeAll(parts);
      throw failure;
    }
  }

  private static Server start(
      ServerOptions options,
      Membership.@Nullable Joining joining,
      @Nullable Orchestrator orchestrator,
      Deque<AutoCloseable> parts) {
    StartingConfig config = options.config() == null ? null : StartingConfig.read(options.config());
    DataFolder folder = keep(parts, DataFolder.lock(options.data()));
    AdminToken admin = new AdminToken(folder, options.adminToken());
    Listener listener = keep(parts, Listener.bind(options));
    Services services = assemble(options, folder, listener, parts);
    DecisionLoop loop = services.loop();
    Leadership leadership = services.leadership();

    Membership membership =
        joining == null ? null : joining.prepare(services, listener::outerAddress);
    // Jetty and the store are each slow to start, so they start side by side.
    CompletableFuture<HttpApi> http =
        CompletableFuture.supplyAsync(
            () ->
                ClusterEndpoints.start(
                    services, membership, options.newProvider(), listener::connector),
            Thread.ofPlatform()::start);
    parts.push(() -> http.join().close());
    if (orchestrator != null) {
      keep(parts, orchestrator)
          .start(
              loop,
              services.store(),
              options.data().resolve("pod-logs"),
              services.copier()::keep,
              leadership::isCertain);
      loop.orchestrate(orchestrator);
    }
    Runnable reconsider =
        () -> {
          loop.reconsider();
          services.standby().reconsider();
        };
    // These stop first, so that a standby takes over while Jetty is still closing connections.
    LeaseKeeper lease = keep(parts, new LeaseKeeper(leadership, reconsider));
    keep(parts, loop);
    keep(parts, services.standby());

    String account = System.getProperty("user.name");
    CompletableFuture<?> token =
        admin.storeBy(loop, services.tokens(), leadership.isShared(), account);
    List<CompletableFuture<?>> openings = new ArrayList<>(List.of(token));
    if (config != null) {
      openings.add(config.applyBy(loop, services.tokens(), leadership.isShared(), account));
    }
    leadership.begin();
    lease.start();
    loop.start();
    openings.forEach(Server::check);
    http.join();
    if (membership != null) {
      keep(parts, membership).begin();
    }
    listener.accept();
    folder.writeAddress(listener.address());
    LOG.info("listening on {}, with data in {}", listener.address(), storeName(options));
    return new Server(
        parts,
        listener.address(),
        () -> admin.await(() -> token.isDone() || leadership.duty() instanceof Duty.PassOn));
  }

  private static Services assemble(
      ServerOptions options, DataFolder folder, Listener listener, Deque<AutoCloseable> parts) {
    SharedStore shared = options.shared();
    ClusterClock clock = new ClusterClock(Clocks.SYSTEM);
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Store store =
        keep(
            parts,
            shared == null
                ? Stores.sqlite(folder.database(), registry)
                : Stores.postgres(shared.database(), registry));
    URI advertised =
        shared == null
            ? null
            : Objects.requireNonNullElseGet(shared.advertised(), listener::outerAddress);
    Leadership leadership = new Leadership(store, Objects.toString(advertised, null), clock);
    Gauge.builder("candor.leader", () -> leadership.isCertain() ? 1 : 0)
        .description("1 on the server that leads")
        .register(registry);
    Tokens tokens = new Tokens();
    Connections connections = new Connections(leadership::isCertain);
    JobEndWaiters endings = new JobEndWaiters();
    OpenSteps steps = new OpenSteps(registry);
    Attendance attendance = keep(parts, new Attendance(steps));
    Pruner pruner = keep(parts, new Pruner(store, leadership::isCertain, clock));
    OutputWriter outputWriter = keep(parts, new OutputWriter(store));
    Sampler sampler = new Sampler(clock);
    Couriers couriers =
        keep(parts, new Couriers(options.notices(), store, leadership::isCertain, clock, registry));
    // Observers of tokens and retention are not isolated: going on without them is unsafe.
    List<Observer> observers =
        List.of(
            tokens,
            connections,
            new IsolatedObserver(new Metrics(registry, clock)),
            new IsolatedObserver(new EventLog()),
            new IsolatedObserver(endings),
            new IsolatedObserver(steps),
            new IsolatedObserver(attendance),
            pruner,
            new IsolatedObserver(outputWriter),
            keep(parts, new SecretWiper(store)),
            new IsolatedObserver(couriers),
            new IsolatedObserver(sampler));
    DecisionLoop loop = new DecisionLoop(store, leadership, observers, clock);
    loop.notifyTo(options.notices());
    couriers.follow(loop);
    sampler.follow(loop);
    attendance.follow(loop);
    if (shared == null) {
      loop.settle(listener.whereabouts());
    }
    return new Services(
        loop,
        store,
        leadership,
        new Standby(leadership, shared == null ? null : shared.trust()),
        new Intake(registry),
        tokens,
        connections,
        new OutputCopier(outputWriter),
        endings,
        steps,
        new Advisers(loop, Math.max(2, Runtime.getRuntime().availableProcessors() / 2)),
        registry,
        clock);
  }

  /** What fails at once stops the start. A standby that comes to lead must go on all the same. */
  private static void check(CompletableFuture<?> opening) {
    if (opening.isDone()) {
      DecisionLoop.await(opening);
    }
    var _ =
        opening.whenComplete(
            (_, failure) -> {
              if (failure != null) {
                LOG.error(
                    "{}", Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
              }
            });
  }

  private static Object storeName(ServerOptions options) {
    return options.shared() == null ? options.data() : options.shared().database();
  }

  /** Where clients on this machine reach it. */
  public URI address() {
    return address;
  }

  /**
   * Waits if the database is away and the data folder has none.
   *
   * @throws StartFailure if only another server has it
   */
  public String adminToken() {
    return adminToken.get();
  }

  /** Commits what was decided, hands the lead over, and stops. Tasks go on running. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static <T extends AutoCloseable> T keep(Deque<AutoCloseable> parts, T part) {
    parts.push(part);
    return part;
  }

  /** Closes the parts that a start has pushed, the last one first. */
  public static void closeAll(Deque<AutoCloseable> parts) {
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
