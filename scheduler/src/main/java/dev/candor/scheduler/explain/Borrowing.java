package dev.candor.scheduler.explain;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each queue holds that is not guaranteed to it, of the resources that are to some queue. */
final class Borrowing {
  private final Cluster cluster;
  private final Set<String> guaranteed = new HashSet<>();

  /** For each queue, what the nearest queues with a guarantee beneath it hold within that. */
  private final Map<Queue, Map<String, Long>> owedBeneath = new HashMap<>();

  Borrowing(Cluster cluster) {
    this.cluster = cluster;
    for (Queue queue : cluster.queues().all()) {
      for (String resource : queue.guarantee().resources().names()) {
        guaranteed.add(resource);
        long owed = used(queue).get(resource) - excess(queue, resource);
        for (Queue above : ancestors(queue)) {
          owedBeneath.computeIfAbsent(above, _ -> new HashMap<>()).merge(resource, owed, Long::sum);
          if (names(above, resource)) {
            break;
          }
        }
      }
    }
  }

  Resources of(Queue queue) {
    Map<String, Long> borrowed = new HashMap<>();
    used(queue)
        .forEach(
            (resource, used) ->
                borrowed.put(
                    resource, guaranteed.contains(resource) ? of(queue, resource, used) : 0));
    return Resources.of(borrowed).withoutZeros();
  }

  /**
   * A queue with no guarantee of its own shares that of the nearest above it, unless another queue
   * in there has one, and so could take its room.
   */
  private long of(Queue queue, String resource, long used) {
    if (names(queue, resource)) {
      return excess(queue, resource);
    }
    return ancestors(queue).stream()
        .filter(above -> names(above, resource))
        .findFirst()
        .filter(nearest -> !owedBeneath(nearest).containsKey(resource))
        .map(nearest -> Math.min(used, excess(nearest, resource)))
        .orElseGet(() -> used - owedBeneath(queue).getOrDefault(resource, 0L));
  }

  private Map<String, Long> owedBeneath(Queue queue) {
    return owedBeneath.getOrDefault(queue, Map.of());
  }

  /** The nearest first. */
  private static List<Queue> ancestors(Queue queue) {
    return queue.line().subList(0, queue.line().size() - 1).reversed();
  }

  private static boolean names(Queue queue, String resource) {
    return queue.guarantee().resources().has(resource);
  }

  private long excess(Queue queue, String resource) {
    return Math.max(0, used(queue).get(resource) - queue.guarantee().resources().get(resource));
  }

  private Resources used(Queue queue) {
    return cluster.slots().resources(queue.account().used());
  }
}
