package dev.candor.client;

import dev.candor.model.text.Json;
import java.net.URI;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Requests to a cluster, and their answers. */
final class Transport {
  static final Map<String, String> YAML = Map.of("Content-Type", "application/yaml");
  static final String KEY = "Idempotency-Key";
  static final Route TOKENS = new Route("/v1/tokens");

  static final Route WINDOWS = new Route("/v1/windows");
  private static final Pattern TWICE_DIFFERS =
      Pattern.compile("/v1/jobs/[^/]+/(signal|requeue)\\b.*");

  private final Servers servers;

  private final @Nullable String cluster;

  Transport(Servers servers, @Nullable String cluster) {
    this.servers = servers;
    this.cluster = cluster;
  }

  Transport inCluster(String name) {
    return new Transport(servers, name);
  }

  URI server() {
    return servers.current();
  }

  /** Sends a text that may be YAML as well as JSON. */
  <T> Reply<T> sendFile(String method, Route route, String text, Class<T> type) {
    return reply(json(method, route, text, YAML), json -> Json.MAPPER.readValue(json, type));
  }

  <T> Reply<T> send(String method, Route route, @Nullable String body, Class<T> type) {
    return reply(json(method, route, body, Map.of()), json -> Json.MAPPER.readValue(json, type));
  }

  <T> Reply<T> reply(String json, Function<String, @Nullable T> reader) {
    return new Reply<>(server(), json, reader);
  }

  String json(String method, Route route, @Nullable String body, Map<String, String> headers) {
    Servers.Repeat repeat =
        switch (method) {
          case "GET" -> Servers.Repeat.READS;
          case "POST" -> {
            if (headers.containsKey(KEY)) {
              yield Servers.Repeat.KEYED;
            }
            yield route.equals(TOKENS)
                    || route.equals(WINDOWS)
                    || TWICE_DIFFERS.matcher(route.text()).matches()
                ? Servers.Repeat.DIFFERS
                : Servers.Repeat.SETS;
          }
          case "PUT" -> Servers.Repeat.SETS;
          default -> Servers.Repeat.DIFFERS;
        };
    return servers.send(
        repeat,
        endpoint ->
            endpoint.json(
                method,
                route.with("cluster", cluster),
                body,
                headers,
                repeat == Servers.Repeat.DIFFERS));
  }

  /** Connecting changes nothing, so it may be tried at every address. */
  Step step(Route route) {
    return servers.send(
        Servers.Repeat.READS, endpoint -> endpoint.steps().dial(route.with("cluster", cluster)));
  }

  LogStream logs(Route route) {
    return servers.send(
        Servers.Repeat.READS_A_NODE, endpoint -> endpoint.logs(route.with("cluster", cluster)));
  }
}
