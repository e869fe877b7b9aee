package dev.candor.federation.router;

import static dev.candor.federation.calls.ClusterRequest.CLUSTER;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.job.JobId;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The lists that are merged from all clusters. */
record ListRoutes(Federation federation) {
  private static final Merge JOBS = new Merge(newestBy("submitted_at"), ListRoutes::number);
  private static final Merge FAILURES = new Merge(newestBy("ended_at"), ListRoutes::number);
  private static final Merge RECEIPTS =
      new Merge(newestBy("at"), receipt -> receipt.path("cursor").asString());
  private static final Merge BY_CLUSTER =
      new Merge((_, _) -> 0, item -> item.path("name").asString());

  private static final Merge WINDOWS =
      new Merge(newestBy("from").reversed(), window -> window.path("id").asString());
  private static final Merge STANDINGS =
      new Merge(
          (_, _) -> 0, user -> user.path("queue").asString() + ":" + user.path("user").asString());

  List<Route> routes() {
    return Stream.of(
            Route.get(
                "/v1/jobs",
                READERS,
                call -> list(call, "/v1/jobs", JOBS, 100),
                "state",
                "user",
                "queue",
                "name",
                "reason",
                "node",
                "since",
                "until",
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/failures",
                READERS,
                call -> list(call, "/v1/failures", FAILURES, 100),
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/preemptions",
                READERS,
                call -> list(call, "/v1/preemptions", RECEIPTS, 100),
                "since",
                "until",
                "queue",
                "user",
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/nodes",
                READERS,
                call -> list(call, "/v1/nodes", BY_CLUSTER, 1_000),
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/windows",
                READERS,
                call -> list(call, "/v1/windows", WINDOWS, 1_000),
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/standings",
                READERS,
                call -> list(call, "/v1/standings", STANDINGS, 1_000),
                "queue",
                "limit",
                "cursor",
                CLUSTER),
            Route.get(
                "/v1/queues",
                READERS,
                call -> list(call, "/v1/queues", BY_CLUSTER, 1_000),
                "limit",
                "cursor",
                CLUSTER))
        .map(route -> route.costing(Cost.LIST))
        .toList();
  }

  private static String number(JsonNode job) {
    return Long.toString(JobId.parse(job.path("id").asString()).orElseThrow().number());
  }

  private static Comparator<JsonNode> newestBy(String field) {
    return Comparator.comparing(
        item -> Instant.parse(item.path(field).asString()), Comparator.reverseOrder());
  }

  private void list(Call call, String path, Merge merge, int usualLimit) {
    int limit = call.query().limit(usualLimit);
    List<MemberCluster> scope = FanOut.scope(call, federation.members());
    Cursors from = call.query().get("cursor", Cursors::parse).orElseGet(() -> beginning(scope));
    FanOut pages =
        FanOut.of(
            scope.stream().filter(member -> from.byCluster().containsKey(member.name())).toList(),
            member ->
                federation.clusters.call(
                    ClusterApi::list,
                    ClusterRequest.like(call, member, path)
                        .with("limit", Integer.toString(limit))
                        .with("cursor", from.byCluster().get(member.name()))));
    pages.reply(call, merge.page(pages.bodies(), from, limit));
  }

  private static Cursors beginning(List<MemberCluster> scope) {
    NavigableMap<String, String> places = new TreeMap<>();
    scope.forEach(member -> places.put(member.name(), ""));
    return new Cursors(places);
  }
}
