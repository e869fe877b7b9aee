package dev.candor.model.config;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads a configuration, from a file or from inside a scenario. */
public final class ConfigReader {
  private static final Duration SHORTEST_NODE_TIMEOUT = Duration.ofSeconds(1);

  /** "6m", meant as months, must not wipe the history. */
  private static final Duration SHORTEST_RETENTION = Duration.ofHours(1);

  private ConfigReader() {}

  public static Config read(Value value) {
    Fields root =
        new Fields(
            value,
            List.of(
                "node_timeout",
                "preemption",
                "pools",
                "queues",
                "placement",
                "retention",
                "kept_output",
                "blame_nodes",
                "rack_label",
                "groups",
                "user_max",
                "user_max_running_jobs",
                "users"));
    Fields preemption =
        new Fields(
            root.get("preemption").orElse(new Value.Empty("", 0)), List.of("rules", "after"));
    Set<String> poolNames = new TreeSet<>();
    List<PoolConfig> pools = pools(root, poolNames);
    List<Value> written = root.members("queues");
    List<QueueConfig> queues =
        new QueueReader(poolNames)
            .read(written.isEmpty() ? List.of(new Value.Empty(Config.DEFAULT_QUEUE, 0)) : written);
    List<String> leaves =
        queues.stream()
            .flatMap(QueueConfig::subtree)
            .filter(queue -> queue.queues().isEmpty())
            .map(QueueConfig::path)
            .toList();
    return new Config(
        root.get("node_timeout").map(ConfigReader::nodeTimeout).orElse(Duration.ofSeconds(60)),
        preemption.get("rules").map(ConfigReader::rules).orElse(List.of(PreemptionRule.GUARANTEE)),
        preemption.get("after").map(Value::duration).orElse(Duration.ofSeconds(30)),
        pools,
        queues,
        root.items("placement").stream().map(rule -> placementRule(rule, leaves)).toList(),
        root.get("retention").map(ConfigReader::retention).orElse(null),
        root.get("kept_output").map(KeptOutput::read).orElse(KeptOutput.DEFAULT),
        root.get("blame_nodes").map(Value::truth).orElse(true),
        root.get("rack_label").map(label -> label.as(Names::dotted)).orElse("rack"),
        groups(root),
        UserLimits.read(root, List.of("max", "max_running_jobs")));
  }

  private static SortedMap<String, List<String>> groups(Fields root) {
    SortedMap<String, List<String>> groups = new TreeMap<>();
    for (Value group : root.members("groups")) {
      groups.put(
          group.keyAs(Person::group),
          group.items().stream().map(member -> member.as(ConfigReader::member)).toList());
    }
    return groups;
  }

  private static String member(String name) {
    if (name.startsWith(Person.GROUP)) {
      throw new IllegalArgumentException(
          Words.quote(name) + " is a group, and groups do not nest; list users");
    }
    return Names.dotted(name);
  }

  private static Duration nodeTimeout(Value value) {
    if (value.duration().compareTo(SHORTEST_NODE_TIMEOUT) < 0) {
      throw value.invalid("must be at least 1s");
    }
    return value.duration();
  }

  private static Duration retention(Value value) {
    if (value.duration().compareTo(SHORTEST_RETENTION) < 0) {
      throw value.invalid("must be at least 1h; write it in days, like 90d");
    }
    return value.duration();
  }

  private static List<PreemptionRule> rules(Value value) {
    return value.items().stream().map(ConfigReader::rule).distinct().sorted().toList();
  }

  private static PreemptionRule rule(Value value) {
    PreemptionRule rule = value.choice(PreemptionRule.class);
    if (rule == PreemptionRule.SCAVENGER) {
      throw value.invalid(
          "scavenger queues are preempted whatever is listed here; to make one, write \"scavenger: true\" under a queue");
    }
    return rule;
  }

  private static List<PoolConfig> pools(Fields parent, Set<String> names) {
    List<PoolConfig> pools = new ArrayList<>();
    for (Value member : parent.members("pools")) {
      Fields pool = new Fields(member, List.of("match", "pools"));
      String name = member.keyAs(Names::word);
      if (!names.add(name)) {
        throw member.invalid("another pool has this name");
      }
      pools.add(new PoolConfig(name, pool.require("match").labels(), pools(pool, names)));
    }
    return List.copyOf(pools);
  }

  private static PlacementRule placementRule(Value value, List<String> leaves) {
    Fields rule = new Fields(value, List.of("users", "labels", "queue"));
    Value queue = rule.require("queue");
    String fixed = PlacementRule.PLACEHOLDER.matcher(queue.text()).replaceAll("");
    if (fixed.contains("{") || fixed.contains("}")) {
      throw queue.invalid("only {user} and {label.KEY} can be filled in");
    }
    if (fixed.equals(queue.text()) && !leaves.contains(fixed)) {
      throw queue.invalid(
          "no leaf queue is named " + Words.quote(fixed) + "; " + Words.suggest(fixed, leaves));
    }
    return new PlacementRule(
        rule.get("users").map(QueueReader::people).orElse(List.of()),
        rule.get("labels").map(Value::labels).orElseGet(TreeMap::new),
        queue.text());
  }
}
