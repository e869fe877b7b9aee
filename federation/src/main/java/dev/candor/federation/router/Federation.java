package dev.candor.federation.router;

import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.server.http.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a router's routes work with. */
final class Federation {
  private static final Logger LOG = LoggerFactory.getLogger(Federation.class);

  final FederationStore store;
  final Clusters clusters;

  /** Only so that a change is logged once. */
  private final Map<String, Boolean> wasLost = new ConcurrentHashMap<>();

  Federation(FederationStore store, Clusters clusters) {
    this.store = store;
    this.clusters = clusters;
  }

  /** Read afresh for each request, so that all routers agree. */
  MemberClusters members() {
    List<MemberCluster> all = store.members();
    for (MemberCluster member : all) {
      boolean lost = member.state() == ClusterState.LOST;
      if (lost == Boolean.TRUE.equals(wasLost.put(member.name(), lost))) {
        continue;
      }
      if (lost) {
        LOG.warn(
            "{} {}; it gets no new jobs", member, MemberClusters.absence(member).orElseThrow());
      } else {
        LOG.info("{} is lost no longer", member);
      }
    }
    return new MemberClusters(all);
  }

  /** Copies a cluster's answer to the caller as it comes. */
  void stream(Call call, ClusterRequest outgoing) {
    try {
      clusters
          .call((api, same) -> api.stream(same, call), outgoing)
          .ifPresent(refusal -> refusal.passTo(call));
    } catch (NoAnswer failure) {
      Call.breakOff(call.context(), failure);
    }
  }
}
