package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.EVERYONE;
import static dev.candor.server.http.Route.Access.READERS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** What tells of the server itself. */
final class ServiceRoutes {
  static final String HEALTH = "/healthz";
  static final String METRICS = "/metrics";

  private final Services services;

  ServiceRoutes(Services services) {
    this.services = services;
  }

  List<Route> routes() {
    return List.of(
        Route.get(HEALTH, EVERYONE, call -> call.reply(Map.of("status", "ok"))),
        Route.get(METRICS, READERS, this::metrics),
        Route.get("/openapi.json", READERS, ServiceRoutes::description));
  }

  private void metrics(Call call) {
    Call.send(
        call.context(),
        200,
        "text/plain; version=0.0.4; charset=utf-8",
        services.registry().scrape().getBytes(StandardCharsets.UTF_8));
  }

  private static void description(Call call) {
    try (InputStream file = ServiceRoutes.class.getResourceAsStream("openapi.json")) {
      Call.send(call.context(), 200, "application/json", requireNonNull(file).readAllBytes());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
