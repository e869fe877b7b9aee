package dev.candor.server.http;

import dev.candor.model.api.Role;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.intake.Cost;
import dev.candor.server.intake.Intake;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** The HTTP server: it checks each request's token and role, and hands it to its route. */
public final class HttpApi implements AutoCloseable {
  private final Intake intake;
  private final List<Route> routes;
  private final Runnable afterStop;
  private final Javalin javalin;

  private HttpApi(
      List<Route> routes,
      Intake intake,
      Consumer<JavalinConfig> entrance,
      Runnable afterStop,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    this.intake = intake;
    this.routes = routes;
    this.afterStop = afterStop;
    this.javalin =
        Javalin.create(
            config -> {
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
    AgentSocket agents =
        new AgentSocket(services.loop(), services.tokens(), services.connections());
    return new HttpApi(
        routes,
        services.intake(),
        config -> {
          config.routes.before(door::admit);
          config.routes.wsBeforeUpgrade(door::admitAgent);
          config.routes.ws(AgentMessage.PATH, agents::configure);
        },
        services.endings()::wakeAll,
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
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    return new HttpApi(
        routes,
        intake,
        config ->
            config.routes.before(
                context -> {
                  Door.guard(context);
                  door.apply(context)
                      .ifPresent(caller -> context.attribute(AgentSocket.CALLER, caller));
                }),
        () -> {},
        connector);
  }

  static List<Route> routes(Services services) {
    Jobs jobs = new Jobs(services.loop(), services.store());
    return Stream.of(
            new SubmitRoute(services, jobs).routes(),
            new JobRoutes(services, jobs).routes(),
            new WhyRoute(services, jobs).routes(),
            new AttemptRoutes(services, jobs).routes(),
            new OutputRoute(services, jobs).routes(),
            new ClusterRoutes(services).routes(),
            new ReceiptRoutes(services).routes(),
            new UsageRoutes(services).routes(),
            new TokenRoutes(new ClusterTokens(services)).routes(),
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
    }

    config.routes.exception(Exception.class, Problems::send);
    config.routes.exception(HttpResponseException.class, Problems::send);
  }

  private void handle(Route route, Context context) {
    Caller caller = context.attribute(AgentSocket.CALLER);
    if (caller != null && !route.access().allows(caller.role())) {
      List<String> allowed =
          Arrays.stream(Role.values()).filter(route.access()::allows).map(Role::code).toList();
      throw new ApiFailure(
          403,
          "this needs a token with the role %s, not %s"
              .formatted(String.join(" or ", allowed), caller.role().code()));
    }
    Query query = new Query(context.queryString(), route.parameters());
    if (caller == null) {
      route.handler().accept(new Call(context, query, new byte[0], () -> {}));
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
                leave -> route.handler().accept(new Call(context, query, body, leave))));
  }

  @Override
  public void close() {
    javalin.stop();
    afterStop.run();
  }
}
