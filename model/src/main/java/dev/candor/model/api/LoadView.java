package dev.candor.model.api;

import dev.candor.model.resource.Resources;

/**
 * What a cluster has, and how much is asked of it.
 *
 * @param nodes in any state
 * @param capacity of the nodes that are not down
 */
public record LoadView(
    int nodes, Resources capacity, Resources used, int runningJobs, int waitingJobs) {
  public LoadView plus(LoadView other) {
    return new LoadView(
        nodes + other.nodes,
        capacity.plus(other.capacity),
        used.plus(other.used),
        runningJobs + other.runningJobs,
        waitingJobs + other.waitingJobs);
  }
}
