package dev.candor.scheduler;

import dev.candor.model.config.QueueTerms;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.queues.Queue;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** What a task asks for once its queue has filled in what it leaves out. */
final class Requests {
  private static final long MEBIBYTE = 1 << 20;

  /** While no node tells what is usual. */
  private static final long USUAL_MEMORY_PER_CORE = 1024 * MEBIBYTE;

  /** A small part of a core needs no less memory to start a program. */
  private static final long LEAST_MEMORY = 256 * MEBIBYTE;

  private Requests() {}

  /** The request with the defaults that its file leaves room for. Memory has rules of its own. */
  static Resources withDefaults(GroupSpec group, QueueTerms terms) {
    List<String> named = group.named();
    if (named == null || terms.defaultResources().isEmpty()) {
      return group.resources();
    }
    Map<String, Long> defaults = new TreeMap<>();
    terms.defaultResources().forEach(defaults::put);
    defaults.keySet().removeIf(name -> name.equals(Resources.MEMORY) || named.contains(name));
    return group.resources().overriddenBy(Resources.of(defaults));
  }

  /**
   * A task that would hold no memory would pass any limit on it uncounted, so under one it asks for
   * what goes with its cores. By the node that has least for each, it still fits wherever they do.
   *
   * @param together how many such tasks must fit under the limit at once
   */
  static Resources countable(
      Resources request, int together, Queue leaf, String user, Nodes nodes) {
    QueueTerms terms = leaf.terms();
    if (request.has(Resources.MEMORY)
        || terms.defaultResources().has(Resources.MEMORY)
        || terms.quantum().has(Resources.MEMORY)
        || terms.wholeNodes()) {
      return request;
    }
    OptionalLong limit = leaf.memoryLimit(user);
    if (limit.isEmpty()) {
      return request;
    }
    long perCore = nodes.leastMemoryPerCore().orElse(USUAL_MEMORY_PER_CORE);
    long share = (long) ((double) perCore * request.get(Resources.CPU) / Resources.WHOLE);
    long memory =
        Math.min(Math.max(share, Math.min(LEAST_MEMORY, perCore)), limit.getAsLong() / together);
    return withMemory(request, Math.max(MEBIBYTE, memory - memory % MEBIBYTE));
  }

  /** What the task will hold: with the default memory if it asks for none, and in whole quanta. */
  static Resources held(Resources request, QueueTerms terms) {
    long usual = terms.defaultResources().get(Resources.MEMORY);
    return roundedUp(
        usual == 0 || request.has(Resources.MEMORY) ? request : withMemory(request, usual),
        terms.quantum());
  }

  private static Resources withMemory(Resources request, long memory) {
    return request.overriddenBy(Resources.of(Map.of(Resources.MEMORY, memory)));
  }

  /** A task takes at least one quantum, even of a resource that it does not ask for. */
  private static Resources roundedUp(Resources request, Resources quantum) {
    if (quantum.isEmpty()) {
      return request;
    }
    Map<String, Long> rounded = new TreeMap<>();
    quantum.forEach(
        (name, step) ->
            rounded.put(name, Math.max(1, Math.ceilDiv(request.get(name), step)) * step));
    return request.overriddenBy(Resources.of(rounded));
  }
}
