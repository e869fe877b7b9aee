package dev.candor.server.http;

import dev.candor.model.api.Role;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;

/** The HTTP server: it checks each request's token and role, and hands it to its route. */
public final class HttpApi implements AutoCloseable {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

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

    config.routes.before(this::admit);
    for (Route route : routes) {
      config.routes.addHttpHandler(route.method(), route.path(), context -> handle(route, context));
    }
    config.routes.wsBeforeUpgrade(this::admit);
    config.routes.ws(
        AgentMessage.PATH,
        new AgentSocket(services.loop(), services.tokens(), services.connections())::configure);
    config.routes.exception(Exception.class, Problems::send);
    config.routes.exception(HttpResponseException.class, Problems::send);
  }

  /** Runs before routing, so that a stranger learns nothing of which routes exist. */
  private void admit(Context context) {
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Cache-Control", "no-store");
    if (routes.stream()
        .anyMatch(
            route ->
                route.access() == Route.Access.EVERYONE && route.path().equals(context.path()))) {
      return;
    }
    Matcher bearer =
        BEARER.matcher(Objects.requireNonNullElse(context.header("Authorization"), ""));
    if (!bearer.matches()) {
      throw new ApiFailure(401, "a token is needed; send it as \"Authorization: Bearer TOKEN\"");
    }
    context.attribute(
        AgentSocket.CALLER,
        services
            .tokens()
            .caller(bearer.group(1))
            .orElseThrow(
                () ->
                    new ApiFailure(
                        401, "this server does not know the token; ask an admin for one")));
  }

  private static void handle(Route route, Context context) {
    Caller caller = context.attribute(AgentSocket.CALLER);
    if (caller != null && !route.access().allows(caller.role())) {
      List<String> allowed =
          Arrays.stream(Role.values()).filter(route.access()::allows).map(Role::code).toList();
      throw new ApiFailure(
          403,
          "this needs a token with the role %s, not %s"
              .formatted(String.join(" or ", allowed), caller.role().code()));
    }
    route.handler().accept(new Call(context, new Query(context.queryString(), route.parameters())));
  }

  @Override
  public void close() {
    javalin.stop();
    services.endings().wakeAll();
  }
}
