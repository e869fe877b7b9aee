package dev.candor.web.visit;

import dev.candor.model.api.JobView;
import dev.candor.model.api.MissingCluster;
import dev.candor.model.api.Page;
import dev.candor.model.text.Json;
import dev.candor.server.access.Caller;
import dev.candor.server.http.InnerApi;
import dev.candor.web.words.Link;
import io.javalin.http.Context;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The API in the visitor's name. A route is spelt as the API has it, with a word in braces. */
public final class Api {
  /** The most that the API gives at once. */
  public static final int MOST = 10_000;

  private final InnerApi inner;
  private final Context context;
  private final Caller caller;
  private final Set<String> missing = new TreeSet<>();

  Api(InnerApi inner, Context context, Caller caller) {
    this.inner = inner;
    this.context = context;
    this.caller = caller;
  }

  public boolean isRouter() {
    return inner.has("GET /v1/clusters");
  }

  /** Why the answers so far lack some of a federation's clusters. */
  public Set<String> missing() {
    return missing;
  }

  public <T> T get(String route, String subject, Link query, Class<T> type) {
    return as(call("GET " + route, subject, query, "").orElseThrow(), type);
  }

  public <T> T post(String route, String subject, Link query, Class<T> type) {
    return as(call("POST " + route, subject, query, "").orElseThrow(), type);
  }

  public JobView job(String id) {
    return get("/v1/jobs/{id}", id, Link.to(""), JobView.class);
  }

  public <T> Page<T> list(String route, Link query, Class<T> type) {
    return list(route, "", query, type);
  }

  public <T> Page<T> list(String route, String subject, Link query, Class<T> type) {
    Page<?> page = get(route, subject, query, Page.class);
    return new Page<>(page.items().stream().map(item -> as(item, type)).toList(), page.next());
  }

  /** For a change, or for output, which goes straight to the browser. */
  public void run(String operation, String subject, Link query, String body) {
    var _ = call(operation, subject, query, body);
  }

  private Optional<Object> call(String operation, String subject, Link query, String body) {
    return inner.call(
        context, caller, new InnerApi.Request(operation, subject, query.query(), body));
  }

  /** A server replies with the record itself, and a router with its JSON. */
  private <T> T as(Object reply, Class<T> type) {
    if (reply instanceof JsonNode tree && tree.path("partial").asBoolean()) {
      Stream.of(Json.MAPPER.convertValue(tree.path("missing"), MissingCluster[].class))
          .map(MissingCluster::message)
          .forEach(missing::add);
    }
    return type.isInstance(reply) ? type.cast(reply) : Json.MAPPER.convertValue(reply, type);
  }
}
