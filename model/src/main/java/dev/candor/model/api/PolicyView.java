package dev.candor.model.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a federation routes the jobs of a queue, and of the queues beneath it.
 *
 * @param queue null for all that have no other policy
 * @param clusters the only ones that get its jobs, in order of priority; or empty for all
 */
public record PolicyView(@Nullable String queue, RoutingPolicy policy, List<Share> clusters) {
  /** One cluster's part. */
  public record Share(String name, int weight) {}
}
