package dev.candor.model.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job came to its cluster, as things stood then.
 *
 * @param policy that of its queue
 * @param message why this cluster won
 * @param candidates every cluster of the federation, the winner first
 */
public record RoutingView(
    String cluster, RoutingPolicy policy, String message, List<Candidate> candidates) {
  /**
   * One cluster.
   *
   * @param message what it answered, or why it was not asked
   * @param startInSeconds its forecast, if it gave one
   */
  public record Candidate(String cluster, String message, @Nullable Double startInSeconds) {}
}
