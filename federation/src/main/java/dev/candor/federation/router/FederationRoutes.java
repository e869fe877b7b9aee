package dev.candor.federation.router;

import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.federation.routing.Policies;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.ClusterView;
import dev.candor.model.api.PolicyView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.text.Names;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Route;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The federation's own members and policies. */
record FederationRoutes(Federation federation) {

  List<Route> routes() {
    return List.of(
        Route.get("/v1/clusters", READERS, this::clusters, "limit", "cursor"),
        Route.post("/v1/clusters/{name}/drain", ADMINS, call -> stand(call, ClusterState.DRAINING)),
        Route.post("/v1/clusters/{name}/resume", ADMINS, call -> stand(call, ClusterState.ACTIVE)),
        Route.post("/v1/clusters/{name}/leave", ADMINS, call -> stand(call, ClusterState.LEFT)),
        Route.get("/v1/policies", READERS, this::policies, "limit", "cursor"),
        Route.put("/v1/policies", ADMINS, this::setPolicy, "queue"),
        Route.delete("/v1/policies", ADMINS, this::removePolicy, "queue"));
  }

  private void clusters(Call call) {
    call.reply(
        Pages.named(
            federation.members().all().stream().map(MemberCluster::view).toList(),
            ClusterView::name,
            call.query(),
            1_000));
  }

  private void stand(Call call, ClusterState standing) {
    MemberCluster member = federation.members().named(call.path("name"));
    if (standing == ClusterState.DRAINING && member.standing() == ClusterState.LEFT) {
      throw new ApiFailure(409, member + " has left the federation, so it already gets no jobs");
    }
    MemberCluster changed = federation.store.setStanding(member.name(), standing);
    new AuditLog(federation.store)
        .note(call, ChangeView.Subject.CLUSTER, member.name(), "set to " + standing.code());
    call.reply(changed.view());
  }

  private void policies(Call call) {
    call.reply(
        Pages.named(
            new Policies(federation.store.policies()).inForce(),
            policy -> Objects.toString(policy.queue(), "*"),
            call.query(),
            1_000));
  }

  private void setPolicy(Call call) {
    PolicyView policy = Policies.parse(queue(call), call.body(), federation.members());
    federation.store.savePolicy(policy);
    new AuditLog(federation.store)
        .note(
            call,
            ChangeView.Subject.POLICY,
            "for " + subject(policy.queue()),
            "set to " + policy.policy().code());
    call.reply(policy);
  }

  private void removePolicy(Call call) {
    String queue = queue(call);
    if (!federation.store.removePolicy(queue)) {
      throw new ApiFailure(404, "no policy is set for " + subject(queue));
    }
    new AuditLog(federation.store)
        .note(call, ChangeView.Subject.POLICY, "for " + subject(queue), "removed");
    call.context().status(204);
  }

  private static @Nullable String queue(Call call) {
    return call.query()
        .get(
            "queue",
            path ->
                Stream.of(Names.path(path).split("\\.", -1))
                    .map(Names::word)
                    .collect(Collectors.joining(".")))
        .orElse(null);
  }

  private static String subject(@Nullable String queue) {
    return queue == null ? "all other queues" : "queue " + queue;
  }
}
