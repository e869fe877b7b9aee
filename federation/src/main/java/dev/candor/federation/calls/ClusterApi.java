package dev.candor.federation.calls;

import dev.candor.server.http.Call;
import java.util.Optional;

/**
 * The kinds of call to a cluster, which differ in how long they may take and are measured apart.
 * Each throws {@link NoAnswer} unless the cluster serves or refuses the request.
 */
public interface ClusterApi {
  Answer offer(ClusterRequest outgoing);

  Answer submit(ClusterRequest outgoing);

  /** Of one job or setting. */
  Answer read(ClusterRequest outgoing);

  /** A read that the cluster holds until a job ends. */
  Answer await(ClusterRequest outgoing);

  Answer list(ClusterRequest outgoing);

  Answer report(ClusterRequest outgoing);

  Answer change(ClusterRequest outgoing);

  /** Copies the answer to the caller as it comes. A refusal is returned instead. */
  Optional<Answer> stream(ClusterRequest outgoing, Call call);
}
