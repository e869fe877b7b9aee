package dev.candor.importers.yarn;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns node labels into pools. YARN divides each label's nodes apart, and Candor divides the whole
 * cluster once, so what is kept is where a queue may run.
 */
final class Labels {
  private static final String NODE_LABEL = "partition";
  private static final String UNLABELLED = "unlabelled";
  private static final String ACCESS = "accessible-node-labels";
  private static final Pattern CAPACITY =
      Pattern.compile("(root.*?)\\." + ACCESS + "\\.([^.]+)\\.(capacity|maximum-capacity)");

  /** Each label, with a setting that names it. */
  private final Map<String, Setting> labels = new TreeMap<>();

  /** The paths of the queues that have a capacity on some label. */
  private final Set<String> holders = new HashSet<>();

  /** By path, the label that a queue's work goes to unless it asks otherwise. */
  private final Map<String, String> defaults = new HashMap<>();

  Labels(YarnQueue root) {
    Map<String, YarnQueue> queues =
        root.subtree()
            .collect(Collectors.toMap(YarnQueue::path, queue -> queue, (first, _) -> first));
    for (Setting setting : root.file().members()) {
      Matcher parts = CAPACITY.matcher(setting.key());
      YarnQueue queue = parts.matches() ? queues.get(parts.group(1)) : null;
      if (queue != null && setting.peek() instanceof Value.Scalar) {
        readCapacity(queue, setting, parts.group(2), parts.group(3));
      }
    }
    readDefaults(root, "");
  }

  private void readCapacity(YarnQueue queue, Setting setting, String label, String key) {
    Capacity capacity = Capacity.of(setting);
    if (capacity.equals(Capacity.UNSET)) {
      return;
    }
    labels.putIfAbsent(label, setting);
    if (key.equals("capacity") && capacity.isPositive()) {
      holders.add(queue.path());
    }
    if (!queue.path().equals("root")) {
      setting.approximate(
          "a label has no shares of its own; the queue's %s holds for all nodes together"
              .formatted(key));
    }
  }

  private void readDefaults(YarnQueue queue, String inherited) {
    Optional<Setting> given = queue.get("default-node-label-expression");
    String label = given.map(Setting::text).orElse(inherited);
    if (!label.isEmpty()) {
      given.ifPresent(setting -> labels.putIfAbsent(label, setting));
      defaults.put(queue.path(), label);
    }
    queue.children().forEach(child -> readDefaults(child, label));
  }

  /** Whether its limits are those for unlabelled nodes, while its work runs on others. */
  boolean liftsLimits(YarnQueue queue) {
    boolean lifts = queue.subtree().anyMatch(each -> defaults.containsKey(each.path()));
    if (lifts) {
      queue
          .get("maximum-capacity")
          .ifPresent(
              max ->
                  max.drop(
                      "it is for unlabelled nodes, and would limit the work on labelled ones"));
    }
    return lifts;
  }

  /** Binds the leaves, and gives the pools. */
  Entries write(YarnQueue root) {
    Entries pools = new Entries();
    Map<String, String> names = new HashMap<>();
    labels.forEach(
        (label, source) -> {
          String name = Naming.word(source, label);
          names.put(label, name);
          pools.put(name, new Entries().put("match", new Entries().put(NODE_LABEL, label)));
          source.approximate(
              "start the agents of its nodes with --label %s=%s".formatted(NODE_LABEL, label));
        });
    for (YarnQueue queue : root.subtree().toList()) {
      queue.get(ACCESS).ifPresent(list -> noteAccess(queue, list));
      if (queue.isLeaf() && defaults.containsKey(queue.path())) {
        queue.draft().keys().put("pool", requireNonNull(names.get(defaults.get(queue.path()))));
      } else if (queue.isLeaf() && !labels.isEmpty() && !holders.contains(queue.path())) {
        queue.draft().keys().put("pool", UNLABELLED);
      }
    }
    // A node joins the first pool that it matches, and every node matches this one.
    return labels.isEmpty()
        ? pools
        : pools.put(UNLABELLED, new Entries().put("match", new Entries()));
  }

  private void noteAccess(YarnQueue queue, Setting list) {
    List<String> named = YarnQueue.words(list);
    if (named.isEmpty() || named.contains("*")) {
      return;
    }
    if (holders.contains(queue.path()) || defaults.containsKey(queue.path())) {
      list.approximate(
          "a leaf runs on its default label's nodes, or else on any; a job chooses with node_selector: {%s: LABEL}"
              .formatted(NODE_LABEL));
    } else {
      list.drop("the queue has no capacity on these labels");
    }
  }
}
