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
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;

/** The HTTP server: it checks each request's token and role, and hands it to its route. */
public final class HttpApi implements AutoCloseable {
  private final Services services;
  private final List<Route> routes;
  private final Javalin javalin;

  private HttpApi(
      Services services,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    this.services = services;
    this.routes = routes(services);
    this.javalin =
        Javalin.create(
            config -> {
              config.jetty.addConnector(connector);
              configure(config);
            });
  }

  public static HttpApi start(
      Services services,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    HttpApi api = new HttpApi(services, connector);
    api.javalin.start();
    return api;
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
            new TokenRoutes(services).routes(),
            new ServiceRoutes(services).routes())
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

    Door door = new Door(services);
    config.routes.before(door::admit);
    for (Route route : routes) {
      config.routes.addHttpHandler(route.method(), route.path(), context -> handle(route, context));
    }
    config.routes.wsBeforeUpgrade(door::admitAgent);
    config.routes.ws(
        AgentMessage.PATH,
        new AgentSocket(services.loop(), services.tokens(), services.connections())::configure);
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
    Intake intake = services.intake();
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
    services.endings().wakeAll();
  }
}
