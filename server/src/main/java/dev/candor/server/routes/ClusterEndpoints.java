package dev.candor.server.routes;

import dev.candor.model.protocol.AgentMessage;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.http.ChangeRoute;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.InnerApi;
import dev.candor.server.http.Logins;
import dev.candor.server.http.OpenApi;
import dev.candor.server.http.Route;
import dev.candor.server.http.ServiceRoutes;
import dev.candor.server.http.TokenRoutes;
import dev.candor.server.http.Website;
import dev.candor.server.loop.AccessCommands;
import dev.candor.server.provider.Provider;
import dev.candor.server.relay.SocketRelay;
import dev.candor.server.steps.StepSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** Puts the routes of a cluster together. */
public final class ClusterEndpoints {
  private ClusterEndpoints() {}

  /** A cluster's API. Only one that has a membership lets routers in. */
  public static HttpApi start(
      Services services,
      @Nullable Membership membership,
      @Nullable Provider provider,
      BiFunction<org.eclipse.jetty.server.Server, HttpConfiguration, Connector> connector) {
    ClusterTokens tokens = new ClusterTokens(services);
    Logins logins = new Logins(tokens, services.clock(), provider);
    List<Route> routes = new ArrayList<>(routes(services, tokens, logins));
    if (membership != null) {
      routes.addAll(membership.routes());
    }
    RequestFilter filter = new RequestFilter(services, membership != null);

    InnerApi inner = new InnerApi(routes, services.intake(), () -> services.clock().steps());
    AgentSocket agents =
        new AgentSocket(
            services.loop(),
            services.tokens(),
            services.connections(),
            services.copier(),
            !services.leadership().isShared());
    StepSocket steps =
        new StepSocket(services.loop(), services.connections(), services.steps(), services.clock());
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
                              filter.admitToPage(context, () -> site.serve(context, inner, logins)),
                          () -> filter.admit(context)));
          config.routes.wsBeforeUpgrade(AgentMessage.PATH, filter::admitAgent);
          config.routes.ws(AgentMessage.PATH, socket -> SocketRelay.configure(socket, agents));
          config.routes.wsBeforeUpgrade(
              StepSocket.PATH,
              context -> filter.admitToStep(context, new StepRoutes(services, lookup(services))));
          config.routes.ws(StepSocket.PATH, socket -> SocketRelay.configure(socket, steps));
        },
        connector);
  }

  private static JobLookup lookup(Services services) {
    return new JobLookup(services.loop(), services.store(), services.clock());
  }

  private static List<Route> routes(Services services, ClusterTokens tokens, Logins logins) {
    JobLookup jobs = lookup(services);
    Submissions submissions = new Submissions(services, jobs);
    return Stream.of(
            new SubmitRoute(services, jobs, submissions).routes(),
            new RetryRoute(services, jobs, submissions).routes(),
            new StepRoutes(services, jobs).routes(),
            new JobRoutes(services, jobs).routes(),
            new WhyRoute(services, jobs).routes(),
            new AttemptRoutes(services, jobs).routes(),
            new TaskRoutes(services, jobs).routes(),
            new OutputRoute(services, jobs).routes(),
            new ClusterRoutes(services).routes(),
            new WindowRoutes(services).routes(),
            new ReceiptRoutes(services).routes(),
            new UsageRoutes(services).routes(),
            new ActivityRoute(services).routes(),
            new ChangeRoute((before, limit) -> services.store().changes(before, limit)).routes(),
            new TokenRoutes(tokens, services.clock()).routes(),
            logins.routes(),
            List.of(
                Route.get(
                    "/v1/whoami",
                    Route.Access.READERS,
                    call ->
                        call.reply(
                            call.caller()
                                .view(
                                    services
                                        .loop()
                                        .ask(AccessCommands.profile(call.caller().user())))))),
            new ServiceRoutes(
                    services.registry(),
                    () -> {},
                    () -> new OpenApi().describe(routes(services, tokens, logins)))
                .routes())
        .flatMap(List::stream)
        .toList();
  }
}
