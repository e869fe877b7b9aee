package dev.candor.client;

import dev.candor.model.api.ClusterView;
import dev.candor.model.api.MoveView;
import dev.candor.model.api.Page;
import dev.candor.model.api.PolicyView;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What only a federation's router answers. A cluster's own server refuses it all with 404. */
public final class Federation {
  private static final Route POLICIES = new Route("/v1/policies");

  private final Transport transport;

  Federation(Transport transport) {
    this.transport = transport;
  }

  /** By name, with those that have left. */
  public Listing<ClusterView> clusters() {
    return new Listing<>(transport, new Route("/v1/clusters"), ClusterView.class);
  }

  /** Sends it no new jobs. */
  public Reply<ClusterView> drain(String cluster) {
    return transport.send(
        "POST", Route.of("/v1/clusters/{}/drain", cluster), "", ClusterView.class);
  }

  /** Makes it active again, after a drain or a leave. */
  public Reply<ClusterView> resume(String cluster) {
    return transport.send(
        "POST", Route.of("/v1/clusters/{}/resume", cluster), "", ClusterView.class);
  }

  /** Has routers call it no more. Its jobs go on. */
  public Reply<ClusterView> leave(String cluster) {
    return transport.send(
        "POST", Route.of("/v1/clusters/{}/leave", cluster), "", ClusterView.class);
  }

  /** Moves a job off a lost cluster, with those that must share its home. */
  public Reply<Page<MoveView>> move(String job, String to) {
    return moves(Route.of("/v1/jobs/{}/move", job).with("to", to));
  }

  /** Moves all of a lost cluster's unfinished jobs. */
  public Reply<Page<MoveView>> moveAll(String from, String to) {
    return moves(Route.of("/v1/clusters/{}/move", from).with("to", to));
  }

  private Reply<Page<MoveView>> moves(Route route) {
    return new Listing<>(transport, route, MoveView.class)
        .reply(transport.json("POST", route, "", Map.of()));
  }

  /** The one for all other queues comes first. */
  public Listing<PolicyView> policies() {
    return new Listing<>(transport, POLICIES, PolicyView.class);
  }

  /**
   * Sets the policy of a queue, or with null that of all others.
   *
   * @param policy YAML or JSON, such as {@code {policy: weighted, clusters: {east: 3, west: 1}}}
   */
  public Reply<PolicyView> setPolicy(@Nullable String queue, String policy) {
    return transport.sendFile("PUT", POLICIES.with("queue", queue), policy, PolicyView.class);
  }

  public void removePolicy(@Nullable String queue) {
    transport.json("DELETE", POLICIES.with("queue", queue), null, Map.of());
  }
}
