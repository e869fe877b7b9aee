package dev.candor.federation.router;

import static dev.candor.federation.calls.ClusterRequest.CLUSTER;
import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;
import static java.util.Objects.requireNonNull;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import java.util.List;
import java.util.function.BiFunction;

/** What belongs to one cluster: its nodes, windows, configuration, waste and history. */
record ClusterRoutes(Federation federation) {
  List<Route> routes() {
    return List.of(
        Route.get("/v1/nodes/{name}", READERS, call -> pass(call, ClusterApi::read, ""), CLUSTER),
        Route.get(
            "/v1/nodes/{name}/jobs",
            READERS,
            call -> pass(call, ClusterApi::read, "/jobs"),
            "limit",
            "cursor",
            CLUSTER),
        Route.post(
            "/v1/nodes/{name}/drain",
            ADMINS,
            call -> pass(call, ClusterApi::change, "/drain"),
            "deadline",
            "reason",
            "dry_run",
            CLUSTER),
        Route.get(
            "/v1/nodes/{name}/history",
            READERS,
            call -> pass(call, ClusterApi::read, "/history"),
            "limit",
            CLUSTER),
        Route.post(
            "/v1/nodes/{name}/resume",
            ADMINS,
            call -> pass(call, ClusterApi::change, "/resume"),
            CLUSTER),
        Route.delete(
            "/v1/nodes/{name}", ADMINS, call -> pass(call, ClusterApi::change, ""), CLUSTER),
        Route.post("/v1/windows", ADMINS, call -> changeWindows(call, ""), "dry_run", CLUSTER),
        Route.delete(
            "/v1/windows/{id}",
            ADMINS,
            call -> changeWindows(call, "/" + ClusterRequest.escape(call.path("id"))),
            CLUSTER),
        Route.get(
            "/v1/config",
            READERS,
            call -> federation.clusters.call(ClusterApi::read, own(call, "config")).passTo(call),
            CLUSTER),
        Route.put(
            "/v1/config",
            ADMINS,
            call -> federation.clusters.call(ClusterApi::change, own(call, "config")).passTo(call),
            "dry_run",
            CLUSTER),
        Route.get(
                "/v1/waste",
                READERS,
                this::waste,
                "since",
                "until",
                "queue",
                "user",
                "limit",
                CLUSTER)
            .costing(Cost.REPORT),
        Route.get(
                "/v1/history",
                READERS,
                call -> federation.stream(call, own(call, "history")),
                "since",
                "until",
                CLUSTER)
            .costing(Cost.REPORT));
  }

  /** A request for something of which each cluster has its own. */
  private ClusterRequest own(Call call, String thing) {
    return ClusterRequest.like(call, only(call, "a " + thing), "/v1/" + thing);
  }

  private MemberCluster only(Call call, String things) {
    List<MemberCluster> scope = FanOut.scope(call, federation.members());
    if (scope.size() != 1) {
      throw new ApiFailure(
          409,
          "each cluster has %s of its own; %s"
              .formatted(things, scope.isEmpty() ? "none has joined yet" : choose(scope)));
    }
    return MemberClusters.reachable(scope.getFirst());
  }

  private void waste(Call call) {
    ClusterRequest request =
        ClusterRequest.like(call, only(call, "a report of waste"), "/v1/waste");
    federation.clusters.call(ClusterApi::report, request).passTo(call);
  }

  private void changeWindows(Call call, String tail) {
    MemberCluster owner = only(call, "windows");
    Answer answer =
        federation.clusters.call(
            ClusterApi::change, ClusterRequest.like(call, owner, "/v1/windows" + tail));
    if (answer.body().has("id")) {
      answer.body().put("cluster", owner.name());
    }
    answer.passTo(call);
  }

  private static String choose(List<MemberCluster> among) {
    return "choose one of %s with --cluster, or ?cluster= in the API"
        .formatted(Words.list(among.stream().map(MemberCluster::name).toList()));
  }

  /** Passes a request about a node to its cluster. */
  private void pass(Call call, BiFunction<ClusterApi, ClusterRequest, Answer> kind, String tail) {
    String node = call.path("name");
    MemberCluster owner = owner(call, node);
    Answer answer =
        federation.clusters.call(
            kind,
            ClusterRequest.like(call, owner, "/v1/nodes/" + ClusterRequest.escape(node) + tail));
    if (answer.body().has("name")) {
      answer.body().put("cluster", owner.name());
    }
    answer.passTo(call);
  }

  /**
   * Clusters name their nodes as they like, so a name will do only if all say that it is the only
   * one.
   */
  private MemberCluster owner(Call call, String node) {
    List<MemberCluster> scope = FanOut.scope(call, federation.members());
    if (scope.size() == 1) {
      return MemberClusters.reachable(scope.getFirst());
    }
    FanOut probes =
        FanOut.of(
            scope,
            member -> {
              ClusterRequest outgoing =
                  ClusterRequest.get(
                      member, call.caller(), "/v1/nodes/" + ClusterRequest.escape(node));
              boolean known = !federation.clusters.call(ClusterApi::read, outgoing).isRefusal();
              return new Answer(200, Json.MAPPER.createObjectNode().put("known", known));
            });
    if (!probes.missing().isEmpty()) {
      throw new ApiFailure(
          409,
          "%s, and may have a node of this name; %s"
              .formatted(probes.missing().getFirst().message(), choose(scope)));
    }
    List<MemberCluster> owners =
        scope.stream()
            .filter(
                member ->
                    requireNonNull(probes.bodies().get(member.name())).path("known").asBoolean())
            .toList();
    if (owners.size() == 1) {
      return owners.getFirst();
    }
    throw owners.isEmpty()
        ? new ApiFailure(404, "no cluster has a node named " + Words.quote(node))
        : new ApiFailure(
            409,
            "several clusters have a node named %s; %s"
                .formatted(Words.quote(node), choose(owners)));
  }
}
