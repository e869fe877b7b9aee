package dev.candor.federation.router;

import static dev.candor.federation.calls.ClusterRequest.CLUSTER;
import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;
import static dev.candor.server.http.Route.Access.USERS;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.homes.JobDelivery;
import dev.candor.federation.homes.Located;
import dev.candor.federation.homes.Moves;
import dev.candor.federation.homes.Submits;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.Page;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import java.util.List;
import java.util.function.BiFunction;
import tools.jackson.databind.node.ObjectNode;

/**
 * Submits and moves jobs, and passes each request about one to its cluster, which checks its owner.
 */
final class JobRoutes {
  private final Federation federation;
  private final Submits submits;
  private final Moves moves;

  JobRoutes(Federation federation) {
    this.federation = federation;
    JobDelivery delivery = new JobDelivery(federation.store, federation.clusters);
    this.submits = new Submits(federation.store, federation.clusters, delivery);
    this.moves = new Moves(federation.store, federation.clusters, delivery);
  }

  List<Route> routes() {
    return List.of(
        Route.post(
            "/v1/jobs",
            USERS,
            call -> submits.submit(call, federation.members()),
            "folder",
            "inherit",
            "dry_run",
            CLUSTER),
        Route.get("/v1/jobs/{id}", READERS, this::get, "wait", CLUSTER),
        Route.patch("/v1/jobs/{id}", USERS, call -> pass(call, ClusterApi::change, ""), CLUSTER),
        Route.post(
            "/v1/jobs/{id}/cancel",
            USERS,
            call -> pass(call, ClusterApi::change, "/cancel"),
            CLUSTER),
        Route.post(
            "/v1/jobs/{id}/hold", USERS, call -> pass(call, ClusterApi::change, "/hold"), CLUSTER),
        Route.post(
            "/v1/jobs/{id}/release",
            USERS,
            call -> pass(call, ClusterApi::change, "/release"),
            CLUSTER),
        Route.get("/v1/jobs/{id}/why", READERS, this::why, CLUSTER),
        Route.get(
            "/v1/jobs/{id}/attempts",
            READERS,
            call -> pass(call, ClusterApi::list, "/attempts"),
            "task",
            "after",
            "limit",
            "cursor",
            CLUSTER),
        Route.get(
            "/v1/jobs/{id}/logs",
            USERS,
            this::logs,
            "task",
            "attempt",
            "stream",
            "offset",
            "tail",
            CLUSTER),
        Route.post("/v1/jobs/{id}/move", ADMINS, this::move, "to", CLUSTER),
        Route.post("/v1/clusters/{name}/move", ADMINS, this::moveAll, "to"));
  }

  private Located locate(Call call, MemberClusters members) {
    Located job = Located.find(federation.store, members, call.path("id"), members.chosenBy(call));
    call.stepAside(); // What is left is the cluster's work, which has limits of its own.
    return job;
  }

  private static ClusterRequest outgoing(Call call, Located job, String tail) {
    return ClusterRequest.like(call, job.reachable(), job.path() + tail);
  }

  private void pass(Call call, BiFunction<ClusterApi, ClusterRequest, Answer> kind, String tail) {
    federation
        .clusters
        .call(kind, outgoing(call, locate(call, federation.members()), tail))
        .passTo(call);
  }

  private void get(Call call) {
    pass(call, call.query().name("wait") == null ? ClusterApi::read : ClusterApi::await, "");
  }

  private void why(Call call) {
    Located job = locate(call, federation.members());
    ObjectNode why =
        federation.clusters.call(ClusterApi::read, outgoing(call, job, "/why")).value();
    if (job.routed() != null) {
      why.putPOJO("routing", job.routed().routing());
    }
    call.reply(why);
  }

  private void logs(Call call) {
    federation.stream(call, outgoing(call, locate(call, federation.members()), "/logs"));
  }

  private void move(Call call) {
    MemberClusters members = federation.members();
    call.reply(
        new Page<>(moves.job(call.caller(), locate(call, members), target(call, members)), null));
  }

  private void moveAll(Call call) {
    MemberClusters members = federation.members();
    call.reply(
        new Page<>(
            moves.all(call.caller(), members.named(call.path("name")), target(call, members)),
            null));
  }

  private static MemberCluster target(Call call, MemberClusters members) {
    return call.query()
        .get("to", members::named)
        .orElseThrow(() -> new ApiFailure(400, "to: name the cluster that is to take the jobs"));
  }
}
