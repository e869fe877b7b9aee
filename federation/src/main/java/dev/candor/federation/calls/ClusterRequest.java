package dev.candor.federation.calls;

import dev.candor.federation.store.MemberCluster;
import dev.candor.model.text.Json;
import dev.candor.server.access.Caller;
import dev.candor.server.http.Call;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One request to a cluster, in a user's name.
 *
 * @param path with every name in it escaped
 * @param key its idempotency key
 */
public record ClusterRequest(
    MemberCluster to,
    Caller caller,
    String method,
    String path,
    Map<String, String> parameters,
    String body,
    @Nullable String key) {
  /** The parameter that confines a request to one cluster. It is the router's own. */
  public static final String CLUSTER = "cluster";

  public static ClusterRequest get(MemberCluster to, Caller caller, String path) {
    return new ClusterRequest(to, caller, "GET", path, Map.of(), "", null);
  }

  public static ClusterRequest post(
      MemberCluster to, Caller caller, String path, String body, @Nullable String key) {
    return new ClusterRequest(to, caller, "POST", path, Map.of(), body, key);
  }

  /** The caller's own request, with its method, parameters and body. */
  public static ClusterRequest like(Call call, MemberCluster to, String path) {
    Map<String, String> parameters = call.query().all();
    parameters.remove(CLUSTER);
    return new ClusterRequest(
        to, call.caller(), call.method().name(), path, parameters, call.body(), null);
  }

  /** Sets a parameter, or with null removes it. */
  public ClusterRequest with(String name, @Nullable String value) {
    Map<String, String> changed = new TreeMap<>(parameters);
    changed.compute(name, (_, _) -> value);
    return new ClusterRequest(to, caller, method, path, changed, body, key);
  }

  public ClusterRequest withKey(@Nullable String other) {
    return new ClusterRequest(to, caller, method, path, parameters, body, other);
  }

  /** The headers that say who is asking. */
  Map<String, String> identification() {
    String credential = to.credential();
    if (credential == null) {
      throw new NoAnswer(to.name(), 503, "has not given the federation a new credential yet", true);
    }
    Map<String, String> headers = new HashMap<>();
    headers.put("Authorization", "Bearer " + credential);
    headers.put(Caller.USER, escape(caller.user()));
    headers.put(Caller.ROLE, caller.role().code());
    if (caller.groups() != null) {
      headers.put(
          Caller.GROUPS,
          Base64.getUrlEncoder().encodeToString(Json.MAPPER.writeValueAsBytes(caller.groups())));
    }
    return headers;
  }

  public static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  URI uri() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach((name, value) -> query.add(name + "=" + escape(value)));
    return URI.create(to.address() + path + query);
  }
}
