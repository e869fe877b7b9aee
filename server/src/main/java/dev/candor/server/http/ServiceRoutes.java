package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.EVERYONE;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.text.Json;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** What tells of the server itself. */
public final class ServiceRoutes {
  public static final String HEALTH = "/healthz";
  public static final String METRICS = "/metrics";
  private static final String DESCRIPTION = "/openapi.json";
  static final List<String> PATHS = List.of(HEALTH, METRICS, DESCRIPTION);

  private final PrometheusMeterRegistry registry;
  private final Runnable checkHealth;
  private final Supplier<JsonNode> description;

  /** The check throws if requests cannot be served. */
  public ServiceRoutes(
      PrometheusMeterRegistry registry, Runnable checkHealth, Supplier<JsonNode> description) {
    this.registry = registry;
    this.checkHealth = checkHealth;
    this.description = description;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(HEALTH, EVERYONE, this::health),
        Route.get(METRICS, READERS, this::metrics),
        Route.get(
            DESCRIPTION,
            READERS,
            call ->
                Call.send(
                    call.context(),
                    200,
                    "application/json",
                    Json.MAPPER.writeValueAsBytes(description.get()))));
  }

  private void health(Call call) {
    checkHealth.run();
    call.reply(Map.of("status", "ok"));
  }

  private void metrics(Call call) {
    Call.send(
        call.context(),
        200,
        "text/plain; version=0.0.4; charset=utf-8",
        registry.scrape().getBytes(StandardCharsets.UTF_8));
  }
}
