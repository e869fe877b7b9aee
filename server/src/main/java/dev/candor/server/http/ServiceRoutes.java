package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.EVERYONE;
import static dev.candor.server.http.Route.Access.READERS;
import static java.util.Objects.requireNonNull;

import dev.candor.server.loop.Unavailable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** What tells of the server itself. */
final class ServiceRoutes {
  private final Services services;

  ServiceRoutes(Services services) {
    this.services = services;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/healthz", EVERYONE, this::health),
        Route.get("/metrics", READERS, this::metrics),
        Route.get("/openapi.json", READERS, ServiceRoutes::description));
  }

  private void health(Call call) {
    if (!services.loop().isServing()) {
      throw new Unavailable("the server is recovering from a failure; its log says which");
    }
    call.reply(Map.of("status", "ok"));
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
