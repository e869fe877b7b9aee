package dev.candor.simulator.replay;

import dev.candor.model.config.Config;
import dev.candor.model.config.Limit;
import dev.candor.model.config.PlacementRule;
import dev.candor.model.config.PoolConfig;
import dev.candor.model.config.Portion;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.scenario.SimulatedJob;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a configuration with its names hidden.
 *
 * @param jobs those that its placement rules must place as before
 */
record ConfigExport(Aliases aliases, List<SimulatedJob> jobs) {
  private static final Limit NO_LIMIT = new Limit(Portion.NONE, null);

  Entry of(Config config) {
    return new Entry()
        .put("node_timeout", config.nodeTimeout())
        .put(
            "preemption",
            new Entry()
                .put("rules", config.preemptionRules())
                .put("after", config.preemptionAfter()))
        .put("blame_nodes", config.blameNodes(), true)
        .put("pools", pools(config.pools()), Map.of())
        .put("queues", queues(config.queues(), QueueTerms.DEFAULTS))
        .put("placement", placement(config), List.of());
  }

  private Map<String, Entry> pools(List<PoolConfig> pools) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (PoolConfig pool : pools) {
      entries.put(
          aliases.of("pool", pool.name()),
          new Entry()
              .put("match", aliases.labels(pool.match()))
              .put("pools", pools(pool.pools()), Map.of()));
    }
    return entries;
  }

  private Map<String, Entry> queues(List<QueueConfig> queues, QueueTerms inherited) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (QueueConfig queue : queues) {
      Entry entry = new Entry();
      entries.put(aliases.queueWord(queue.path()), entry);
      entry
          .put("weight", BigDecimal.valueOf(queue.weight()).stripTrailingZeros(), BigDecimal.ONE)
          .put("guarantee", portion(queue.guarantee()), Map.of());
      limit(entry, "", queue.limit(), NO_LIMIT);
      limit(entry, "user_", queue.userLimit(), NO_LIMIT);
      Map<String, Entry> users = new LinkedHashMap<>();
      queue
          .namedUsers()
          .forEach(
              (user, limit) ->
                  users.put(
                      aliases.of("user", user), limit(new Entry(), "", limit, queue.userLimit())));
      terms(entry.put("users", users, Map.of()), queue.terms(), inherited)
          .put("queues", queues(queue.queues(), queue.terms()), Map.of());
    }
    return entries;
  }

  private Entry limit(Entry entry, String prefix, Limit limit, Limit otherwise) {
    return entry
        .put(prefix + "max", portion(limit.resources()), portion(otherwise.resources()))
        .put(prefix + "max_running_jobs", limit.runningJobs(), otherwise.runningJobs());
  }

  private Object portion(Portion portion) {
    if (portion.percentOfAll() != null) {
      return portion.percentOfAll().toPlainString() + "%";
    }
    Map<String, Object> parts = aliases.resources(portion.amounts());
    portion
        .percents()
        .forEach(
            (name, percent) -> parts.put(aliases.resource(name), percent.toPlainString() + "%"));
    return parts;
  }

  private Entry terms(Entry entry, QueueTerms terms, QueueTerms inherited) {
    return entry
        .put("order", terms.order(), inherited.order())
        .put("pool", terms.pool() == null ? null : aliases.of("pool", terms.pool()))
        .put("default_resources", defaultMemory(terms), defaultMemory(inherited))
        .put("quantum", aliases.resources(terms.quantum()), aliases.resources(inherited.quantum()))
        .put("whole_nodes", terms.wholeNodes(), inherited.wholeNodes())
        .put("preemptible", terms.preemptible(), inherited.preemptible())
        .put(
            "submitters",
            terms.submitters() == null ? null : aliases.of("user", terms.submitters()))
        .put("max_priority", terms.maxPriority(), inherited.maxPriority())
        .put("default_time_limit", terms.defaultTimeLimit(), inherited.defaultTimeLimit())
        .put("max_time_limit", terms.maxTimeLimit(), inherited.maxTimeLimit())
        .put("max_grace", terms.maxGrace(), inherited.maxGrace());
  }

  /** The other defaults are in the recorded requests already. */
  private Map<String, Object> defaultMemory(QueueTerms terms) {
    return aliases.resources(
        Resources.of(Map.of(Resources.MEMORY, terms.defaultResources().get(Resources.MEMORY))));
  }

  private List<Entry> placement(Config config) {
    Set<String> leaves =
        config
            .allQueues()
            .filter(queue -> queue.queues().isEmpty())
            .map(QueueConfig::path)
            .collect(Collectors.toSet());
    return config.placement().stream()
        .flatMap(rule -> leaves.contains(rule.queue()) ? Stream.of(rule) : filledIn(rule, leaves))
        .map(
            rule ->
                new Entry()
                    .put("users", aliases.of("user", rule.users()), List.of())
                    .put("labels", aliases.labels(rule.labels()), Map.of())
                    .put("queue", aliases.queue(rule.queue())))
        .toList();
  }

  /** A queue's alias cannot be spelt from a user's, so a pattern becomes a rule for each match. */
  private Stream<PlacementRule> filledIn(PlacementRule rule, Set<String> leaves) {
    return jobs.stream()
        .flatMap(
            job ->
                rule.queueFor(job.user(), job.spec().labels()).filter(leaves::contains).stream()
                    .map(
                        queue -> {
                          SortedMap<String, String> labels = new TreeMap<>(job.spec().labels());
                          labels
                              .keySet()
                              .removeIf(
                                  key ->
                                      !rule.labels().containsKey(key)
                                          && !rule.queue().contains("{label." + key + "}"));
                          return new PlacementRule(List.of(job.user()), labels, queue);
                        }))
        .distinct();
  }
}
