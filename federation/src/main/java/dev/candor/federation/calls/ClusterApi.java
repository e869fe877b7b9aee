package dev.candor.federation.calls;

import dev.candor.server.http.Call;
import java.util.Optional;

/**
 * The kinds of call to a cluster, which differ in how long they may take and are measured apart.
 * Each throws {@link NoAnswer} unless the cluster serves or refuses the request.
 */
public interface ClusterApi {
  Answer offer(Ask ask);

  Answer submit(Ask ask);

  /** Of one job or setting. */
  Answer read(Ask ask);

  /** A read that the cluster holds until a job ends. */
  Answer await(Ask ask);

  Answer list(Ask ask);

  Answer report(Ask ask);

  Answer change(Ask ask);

  /** Copies the answer to the caller as it comes. A refusal is returned instead. */
  Optional<Answer> stream(Ask ask, Call call);
}
