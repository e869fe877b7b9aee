package dev.candor.server.http;

import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.time.ClockSteps;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.intake.Cost;
import dev.candor.server.intake.Intake;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** The HTTP server: it checks each request's token and role, and hands it to its route. */
public final class HttpApi implements AutoCloseable {
  private final Intake intake;
  private final List<Route> routes;
  private final Supplier<ClockSteps> steps;
  private final Javalin javalin;

  private HttpApi(
      List<Route> routes,
      Intake intake,
      Supplier<ClockSteps> steps,
      Consumer<JavalinConfig> entrance,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    this.intake = intake;
    this.routes = routes;
    this.steps = steps;
    this.javalin =
        Javalin.create(
            config -> {
              // Jetty's cache of headers would take 100 KB for each connection that is used twice.
              config.jetty.modifyHttpConfiguration(http -> http.setHeaderCacheSize(0));
              config.jetty.addConnector(connector);
              entrance.accept(config);
              configure(config);
            });
    javalin.start();
  }

  /** A cluster's API. Only one that has a membership lets routers in. */
  public static HttpApi start(
      Services services,
      @Nullable Membership membership,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    List<Route> routes = new ArrayList<>(routes(services));
    if (membership != null) {
      routes.addAll(membership.routes());
    }
    Door door = new Door(services, membership != null);
    Logins logins = new Logins(new ClusterTokens(services), services.clock());
    InnerApi inner = new InnerApi(routes, services.intake(), () -> services.clock().steps());
    AgentSocket agents =
        new AgentSocket(
            services.loop(),
            services.tokens(),
            services.connections(),
            services.copier(),
            !services.leadership().isShared());
    return new HttpApi(
        routes,
        services.intake(),
        () -> services.clock().steps(),
        config -> {
          config.routes.before(
              context ->
                  Website.of(context)
                      .ifPresentOrElse(
                          site ->
                              door.admitToPage(context, () -> site.serve(context, inner, logins)),
                          () -> door.admit(context)));
          config.routes.wsBeforeUpgrade(door::admitAgent);
          config.routes.ws(AgentMessage.PATH, agents::configure);
        },
        connector);
  }

  /**
   * Other routes, with the same roles, limits and errors.
   *
   * @param door sees every request first, and finds its caller unless it needs none
   */
  public static HttpApi start(
      List<Route> routes,
      Intake intake,
      Function<Context, Optional<Caller>> door,
      Logins logins,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    InnerApi inner = new InnerApi(routes, intake, () -> ClockSteps.NONE);
    return new HttpApi(
        routes,
        intake,
        () -> ClockSteps.NONE,
        config ->
            config.routes.before(
                context -> {
                  Door.guard(context);
                  Optional<Website> site = Website.of(context);
                  if (site.isPresent()) {
                    Body.checkForm(context);
                    site.get().serve(context, inner, logins);
                    context.skipRemainingHandlers();
                  } else {
                    door.apply(context)
                        .ifPresent(caller -> context.attribute(AgentSocket.CALLER, caller));
                  }
                }),
        connector);
  }

  static List<Route> routes(Services services) {
    Jobs jobs = new Jobs(services.loop(), services.store(), services.clock());
    return Stream.of(
            new SubmitRoute(services, jobs).routes(),
            new JobRoutes(services, jobs).routes(),
            new WhyRoute(services, jobs).routes(),
            new AttemptRoutes(services, jobs).routes(),
            new OutputRoute(services, jobs).routes(),
            new ClusterRoutes(services).routes(),
            new ReceiptRoutes(services).routes(),
            new UsageRoutes(services).routes(),
            new ActivityRoute(services).routes(),
            new ChangeRoute((before, limit) -> services.store().changes(before, limit)).routes(),
            new TokenRoutes(new ClusterTokens(services), services.clock()).routes(),
            new Logins(new ClusterTokens(services), services.clock()).routes(),
            new ServiceRoutes(services.registry(), () -> {}, ServiceRoutes::description).routes())
        .flatMap(List::stream)
        .toList();
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.concurrency.useVirtualThreads = true;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(Problems::sendForJetty));

    for (Route route : routes) {
      config.routes.addHttpHandler(route.method(), route.path(), context -> handle(route, context));
      if (route.method().equals(HandlerType.GET)) {
        // Javalin would answer 200 by itself, whatever the route has to say.
        config.routes.head(route.path(), context -> handle(route, context));
      }
    }

    config.routes.exception(Exception.class, Problems::send);
    config.routes.exception(HttpResponseException.class, Problems::send);
  }

  private void handle(Route route, Context context) {
    Caller caller = context.attribute(AgentSocket.CALLER);
    if (caller != null) {
      route.admit(caller);
    }
    Query query = new Query(context.queryString(), route.parameters(), steps.get());
    if (caller == null) {
      route.handler().accept(new Call(route, context, query, new byte[0], null, null));
      return;
    }

    Cost cost = query.isDryRun() ? Cost.FORECAST : route.cost();
    Body.read(
        context,
        intake,
        caller.user(),
        body ->
            intake.work(
                caller.user(),
                cost,
                body.length,
                Appetite.of(cost, query, body),
                turn -> serve(route, cost, new Call(route, context, query, body, turn, null))));
  }

  /** These are the requests that wait long for their turn, and they change nothing. */
  private static void serve(Route route, Cost cost, Call call) {
    if (cost != Cost.BRIEF && cost != Cost.LIST && call.isAbandoned()) {
      throw new ApiFailure(400, "the client closed its side of the connection");
    }
    route.handler().accept(call);
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
