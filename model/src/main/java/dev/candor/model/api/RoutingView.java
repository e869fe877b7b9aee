package dev.candor.model.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job came to its cluster, as things stood then.
 *
 * @param policy the one that chose; null if the user, a dependency or a move did
 * @param message why this cluster won
 * @param candidates every cluster of the federation, the winner first
 */
public record RoutingView(
    String cluster, @Nullable RoutingPolicy policy, String message, List<Candidate> candidates) {
  /** Such as "east (hash): queue lab hashes to it". */
  public String account() {
    return cluster + (policy == null ? "" : " (" + policy.code() + ")") + ": " + message;
  }

  /**
   * One cluster.
   *
   * @param message what it answered, or why it was not asked
   * @param startInSeconds its forecast, if it gave one
   */
  public record Candidate(String cluster, String message, @Nullable Double startInSeconds) {}
}
