package dev.candor.simulator.replay;

import dev.candor.model.budget.Allotment;
import dev.candor.model.config.Config;
import dev.candor.model.config.Limit;
import dev.candor.model.config.PlacementRule;
import dev.candor.model.config.PoolConfig;
import dev.candor.model.config.Portion;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.config.UserLimits;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Directory;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.scenario.SimulatedJob;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a configuration with its names hidden.
 *
 * @param jobs those that its placement rules must place as before
 */
record ConfigExport(Aliases aliases, List<SimulatedJob> jobs, List<Attestation> attestations) {
  Entry of(Config config) {
    return users(new Entry(), config.users())
        .put("groups", groups(config), Map.of())
        .put("node_timeout", config.nodeTimeout())
        .put(
            "preemption",
            new Entry()
                .put("rules", config.preemptionRules())
                .put("after", config.preemptionAfter()))
        .put("blame_nodes", config.blameNodes(), true)
        .put("rack_label", aliases.of("label", config.rackLabel()))
        .put("pools", pools(config.pools()), Map.of())
        .put("queues", queues(config.queues(), QueueTerms.DEFAULTS))
        .put("placement", placement(config), List.of());
  }

  private Directory directory(Config config) {
    Directory directory = new Directory();
    directory.configure(config.groups());
    attestations.forEach(directory::put);
    return directory;
  }

  /** Those of the jobs' users, from every source. */
  private Map<String, List<String>> groups(Config config) {
    Map<String, List<String>> groups = new LinkedHashMap<>();
    jobs.stream()
        .map(SimulatedJob::user)
        .distinct()
        .map(directory(config)::person)
        .forEach(
            person ->
                person
                    .groups()
                    .forEach(
                        group ->
                            groups
                                .computeIfAbsent(aliases.of("group", group), _ -> new ArrayList<>())
                                .add(aliases.person(person.user()))));
    return groups;
  }

  private Entry users(Entry entry, UserLimits limits) {
    limit(entry, "user_", limits.general(), Limit.NONE);
    Map<String, Entry> named = new LinkedHashMap<>();
    limits
        .named()
        .forEach(
            (name, limit) ->
                named.put(aliases.person(name), limit(new Entry(), "", limit, limits.general())));
    return entry.put("users", named, Map.of());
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
      limit(entry, "", queue.limit(), Limit.NONE);
      terms(users(entry, queue.users()), queue.terms(), inherited)
          .put("queues", queues(queue.queues(), queue.terms()), Map.of());
    }
    return entries;
  }

  private Entry limit(Entry entry, String prefix, Limit limit, Limit otherwise) {
    return entry
        .put(prefix + "max", portion(limit.resources()), portion(otherwise.resources()))
        .put(prefix + "max_running_jobs", limit.runningJobs(), otherwise.runningJobs())
        .put(prefix + "budget", budget(limit.budget()));
  }

  private @Nullable Entry budget(@Nullable Allotment budget) {
    return budget == null
        ? null
        : new Entry().put("hours", aliases.resources(budget.hours())).put("per", budget.per());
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
        .put("scavenger", terms.scavenger(), inherited.scavenger())
        .put("submitters", terms.submitters() == null ? null : aliases.people(terms.submitters()))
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
        .flatMap(
            rule ->
                leaves.contains(rule.queue())
                    ? Stream.of(rule)
                    : filledIn(rule, leaves, directory(config)))
        .map(
            rule ->
                new Entry()
                    .put("users", aliases.people(rule.users()), List.of())
                    .put("labels", aliases.labels(rule.labels()), Map.of())
                    .put("queue", aliases.queue(rule.queue())))
        .toList();
  }

  /** A queue's alias cannot be spelt from a user's, so a pattern becomes a rule for each match. */
  private Stream<PlacementRule> filledIn(
      PlacementRule rule, Set<String> leaves, Directory directory) {
    return jobs.stream()
        .flatMap(
            job ->
                rule
                    .queueFor(directory.person(job.user()), job.spec().labels())
                    .filter(leaves::contains)
                    .stream()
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
