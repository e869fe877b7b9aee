package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.time.ClockSteps;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.intake.Intake;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The API's routes, called within the process. The pages know the cluster in no other way, so they
 * have the API's roles and limits, on a server and on a router alike.
 */
public final class InnerApi {
  private final Map<String, Route> routes;
  private final Intake intake;
  private final Supplier<ClockSteps> steps;

  /**
   * One call.
   *
   * @param operation such as {@code GET /v1/jobs/{id}}
   * @param subject what stands in the path for the word in braces
   * @param query percent-encoded
   */
  public record Request(String operation, String subject, String query, String body) {}

  public InnerApi(List<Route> routes, Intake intake, Supplier<ClockSteps> steps) {
    this.steps = steps;
    this.routes =
        routes.stream()
            .collect(
                Collectors.toMap(
                    route -> route.method().name() + " " + route.path(), route -> route));
    this.intake = intake;
  }

  public boolean has(String operation) {
    return routes.containsKey(operation);
  }

  /**
   * Throws what the route does.
   *
   * @return its reply, as a record or a tree of JSON; empty if it streams, which goes to the
   *     context
   */
  public Optional<Object> call(Context context, Caller caller, Request request) {
    Route route = requireNonNull(routes.get(request.operation()), request.operation());
    route.admit(caller);
    context.attribute(AgentSocket.CALLER, caller);
    Query query = new Query(request.query(), route.parameters(), steps.get());
    byte[] body = request.body().getBytes(StandardCharsets.UTF_8);
    AtomicReference<@Nullable Object> reply = new AtomicReference<>();
    Call.Inner inner = new Call.Inner(request.subject(), reply::set);
    intake.whileOpen(
        caller.user(),
        body.length,
        () ->
            intake.work(
                caller.user(),
                route.cost(),
                body.length,
                HeapEstimate.of(route.cost(), query, body),
                turn ->
                    route.handler().accept(new Call(route, context, query, body, turn, inner))));
    return Optional.ofNullable(reply.get());
  }
}
