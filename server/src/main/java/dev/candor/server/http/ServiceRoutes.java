package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.EVERYONE;
import static dev.candor.server.http.Route.Access.READERS;
import static java.util.Objects.requireNonNull;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What tells of the server itself. */
public final class ServiceRoutes {
  public static final String HEALTH = "/healthz";
  public static final String METRICS = "/metrics";
  private static final String DESCRIPTION = "/openapi.json";
  static final List<String> PATHS = List.of(HEALTH, METRICS, DESCRIPTION);

  private final PrometheusMeterRegistry registry;
  private final Runnable checkHealth;
  private final Supplier<byte[]> description;

  /** The check throws if requests cannot be served. */
  public ServiceRoutes(
      PrometheusMeterRegistry registry, Runnable checkHealth, Supplier<byte[]> description) {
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
            call -> Call.send(call.context(), 200, "application/json", description.get())));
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

  /** A cluster's API in OpenAPI. */
  public static byte[] description() {
    try (InputStream file = ServiceRoutes.class.getResourceAsStream("openapi.json")) {
      return requireNonNull(file).readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
