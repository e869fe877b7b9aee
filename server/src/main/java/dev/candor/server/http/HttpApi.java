package dev.candor.server.http;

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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;

/** The HTTP server: it checks each request's token and role, and hands it to its route. */
public final class HttpApi implements AutoCloseable {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

  /** With room for all the groups that a router may pass on. */
  private static final int LARGEST_HEAD = 32 << 10;

  private final Intake intake;
  private final List<Route> routes;
  private final Supplier<ClockSteps> steps;
  private final Javalin javalin;

  public HttpApi(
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
              config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(LARGEST_HEAD));
              config.jetty.addConnector(connector);
              entrance.accept(config);
              configure(config);
            });
    javalin.start();
  }

  /**
   * Other routes, with the same roles, limits and errors.
   *
   * @param filter sees every request first, and finds its caller unless it needs none
   * @param sockets adds the paths of WebSockets
   */
  public static HttpApi start(
      List<Route> routes,
      Intake intake,
      Function<Context, Optional<Caller>> filter,
      Logins logins,
      Consumer<JavalinConfig> sockets,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    InnerApi inner = new InnerApi(routes, intake, () -> ClockSteps.NONE);
    return new HttpApi(
        routes,
        intake,
        () -> ClockSteps.NONE,
        sockets.andThen(
            config ->
                config.routes.before(
                    context -> {
                      guard(context);
                      Optional<Website> site = Website.of(context);
                      if (site.isPresent()) {
                        Body.checkForm(context);
                        site.get().serve(context, inner, logins);
                        context.skipRemainingHandlers();
                      } else {
                        filter
                            .apply(context)
                            .ifPresent(caller -> context.attribute(AgentSocket.CALLER, caller));
                      }
                    })),
        connector);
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
    if (context.header("Sec-WebSocket-Key") != null) {
      throw new ApiFailure(
          400,
          "this did not arrive as a WebSocket; a proxy on the way must pass on the header Upgrade");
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
                HeapEstimate.of(cost, query, body),
                turn -> serve(route, cost, new Call(route, context, query, body, turn, null))));
  }

  /** These are the requests that wait long for their turn, and they change nothing. */
  private static void serve(Route route, Cost cost, Call call) {
    if (cost != Cost.BRIEF && cost != Cost.LIST && call.isAbandoned()) {
      throw new ApiFailure(400, "the client closed its side of the connection");
    }
    route.handler().accept(call);
  }

  /** The secret that the request shows. */
  public static String bearer(Context context) {
    Matcher bearer =
        BEARER.matcher(Objects.requireNonNullElse(context.header("Authorization"), ""));
    if (!bearer.matches()) {
      throw new ApiFailure(401, "a token is needed; send it as \"Authorization: Bearer TOKEN\"");
    }
    return bearer.group(1);
  }

  /** Sets the headers that every answer has. */
  public static void guard(Context context) {
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Cache-Control", "no-store");
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
