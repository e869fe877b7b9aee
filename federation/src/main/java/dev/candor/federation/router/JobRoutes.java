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
import dev.candor.model.step.StepMessage;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.relay.SocketRelay;
import dev.candor.server.routes.SubmitRoute;
import dev.candor.server.steps.StepSocket;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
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
    return Stream.concat(submitsAndReads().stream(), changes().stream()).toList();
  }

  private List<Route> changes() {
    return List.of(
        Route.patch(
            "/v1/jobs/{id}",
            USERS,
            call ->
                pass(call, call.query().isDryRun() ? ClusterApi::report : ClusterApi::change, ""),
            "dry_run",
            CLUSTER),
        Route.post(
            "/v1/jobs/{id}/cancel",
            USERS,
            call -> pass(call, ClusterApi::change, "/cancel"),
            "task",
            CLUSTER),
        Route.post(
            "/v1/jobs/{id}/requeue",
            USERS,
            call -> pass(call, ClusterApi::change, "/requeue"),
            "task",
            CLUSTER),
        Route.post(
            "/v1/jobs/{id}/signal",
            USERS,
            call -> pass(call, ClusterApi::report, "/signal"),
            "signal",
            "task",
            CLUSTER),
        Route.post("/v1/jobs/{id}/retry", USERS, this::retry, "task", "inherit", "force", CLUSTER));
  }

  private List<Route> submitsAndReads() {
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
        Route.get(
            StepSocket.PATH,
            READERS,
            call -> pass(call, ClusterApi::list, "/steps"),
            "limit",
            "cursor",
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
            "/v1/jobs/{id}/tasks",
            READERS,
            call -> pass(call, ClusterApi::list, "/tasks"),
            CLUSTER),
        Route.get(
            "/v1/jobs/{id}/use",
            READERS,
            call -> pass(call, ClusterApi::read, "/use"),
            "task",
            "attempt",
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
    // An empty parameter is not passed on, and the change would then be for the whole job.
    if (call.method().equals(HandlerType.POST)) {
      var _ = call.query().getUnlessAbsent("task", Function.identity());
    }
    return ClusterRequest.like(call, job.reachable(), job.path() + tail);
  }

  private void pass(Call call, BiFunction<ClusterApi, ClusterRequest, Answer> kind, String tail) {
    federation
        .clusters
        .call(kind, outgoing(call, locate(call, federation.members()), tail))
        .passTo(call);
  }

  /** The new job is its cluster's own, as one that was submitted there is. */
  private void retry(Call call) {
    ClusterRequest outgoing = outgoing(call, locate(call, federation.members()), "/retry");
    federation
        .clusters
        .call(ClusterApi::submit, outgoing.withKey(SubmitRoute.key(call.context())))
        .passTo(call);
  }

  /** Comes before the upgrade. The cluster checks the caller's rights. */
  void relayStep(Context context, Caller caller, BooleanSupplier tokenHolds) {
    Query query = Query.of(context, "task", CLUSTER);
    MemberClusters members = federation.members();
    Located job =
        Located.find(
            federation.store, members, context.pathParam("id"), query.get(CLUSTER, members::named));
    ClusterRequest outgoing =
        ClusterRequest.get(job.reachable(), caller, job.path() + "/steps")
            .with("task", query.name("task"));
    SocketRelay relay = federation.clusters.relay(outgoing);
    relay.keepWhile(tokenHolds, StepMessage.HEARTBEAT);
    context.attribute(SocketRelay.ATTRIBUTE, relay);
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
