package dev.candor.federation.store;

import dev.candor.model.api.ClusterState;
import dev.candor.model.api.ClusterView;
import dev.candor.model.api.LoadView;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that has joined.
 *
 * @param identity the id in its own store
 * @param credential what a router shows to it; null once it has left, and until it renews that
 * @param standing what admins last made it, which is never lost
 * @param silent whether its heartbeats have stopped, by the store's clock
 */
public record MemberCluster(
    String name,
    String identity,
    URI address,
    @Nullable String credential,
    ClusterState standing,
    boolean silent,
    Instant joinedAt,
    Instant heardAt,
    LoadView load) {
  public ClusterState state() {
    return silent && standing != ClusterState.LEFT ? ClusterState.LOST : standing;
  }

  public ClusterView view() {
    return new ClusterView(name, state(), address.toString(), joinedAt, heardAt, load);
  }

  /** Without the credential. */
  @Override
  public String toString() {
    return "cluster " + name;
  }
}
