package dev.candor.slurm.request;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.NodeView;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a job may use. What labels can say becomes its selector, which nodes that join
 * later meet too; the rest becomes a list of those that do now.
 */
public final class NodeChoice {
  private final SortedMap<String, String> selector = new TreeMap<>();
  private final List<String> listed;
  private final List<String> avoided;
  private @Nullable List<NodeView> nodes;
  private boolean needsList;

  /** With null for both, nothing is known of the cluster's nodes. */
  NodeChoice(
      Options options,
      Path folder,
      @Nullable List<NodeView> all,
      @Nullable List<NodeView> ofPartition) {
    listed = names(options.find("nodelist", "nodefile"), folder);
    avoided = names(options.find("exclude"), folder);
    nodes = ofPartition;
    if (all != null
        && !all.stream().map(NodeView::name).collect(Collectors.toSet()).containsAll(listed)) {
      throw new Unavailable("Invalid node name specified");
    }
    options
        .find("constraint")
        .filter(option -> !option.value().isBlank())
        .ifPresent(option -> constrain(option, all));
    String type = Sizes.of(options).gpuType();
    if (!type.isEmpty()) {
      keep(node -> Site.hasGpuType(node, type));
      select(
          node -> Map.entry(Site.GPU_MODEL, node.labels().getOrDefault(Site.GPU_MODEL, "")),
          Map.entry(Site.GPU_MODEL, type));
    }
    Set<String> wanted = Set.copyOf(listed);
    Set<String> unwanted = Set.copyOf(avoided);
    keep(
        node ->
            (wanted.isEmpty() || wanted.contains(node.name())) && !unwanted.contains(node.name()));
  }

  /** Those that have the features and the type of GPU. */
  public static List<NodeView> suitable(Options options, List<NodeView> all) {
    return requireNonNull(new NodeChoice(options, Path.of(""), all, all).nodes);
  }

  /** A value with a slash is the name of a file that lists them. */
  public static List<String> names(Optional<Options.Given> given, Path folder) {
    return given
        .map(
            option ->
                option.as(
                    text -> {
                      try {
                        return Hostlist.expand(
                                text.contains("/") || option.name().equals("nodefile")
                                    ? Files.readString(folder.resolve(text))
                                    : text)
                            .stream()
                            .distinct()
                            .toList();
                      } catch (IOException fault) {
                        throw new IllegalArgumentException(
                            "cannot read " + Words.quote(text) + ": " + FileErrors.cause(fault),
                            fault);
                      }
                    }))
        .orElse(List.of());
  }

  private void constrain(Options.Given option, @Nullable List<NodeView> all) {
    Features features = option.as(Features::new);
    if (all != null
        && !all.stream()
            .flatMap(node -> Site.features(node.labels()).keySet().stream())
            .collect(Collectors.toSet())
            .containsAll(features.names())) {
      throw new Unavailable("Invalid feature specification");
    }
    if (all == null && features.hasChoice()) {
      throw option.refused("a choice of features needs a cluster that has nodes");
    }
    keep(features::admits);
    needsList = features.hasChoice();
    for (String name : needsList ? List.<String>of() : features.names()) {
      select(
          node -> requireNonNull(Site.features(node.labels()).get(name)), Map.entry(name, "true"));
    }
  }

  private void keep(Predicate<NodeView> test) {
    nodes = nodes == null ? null : nodes.stream().filter(test).toList();
  }

  private void select(
      Function<NodeView, Map.Entry<String, String>> label, Map.Entry<String, String> usual) {
    List<Map.Entry<String, String>> labels =
        nodes == null ? List.of(usual) : nodes.stream().map(label).distinct().toList();
    if (labels.size() == 1) {
      selector.put(labels.getFirst().getKey(), labels.getFirst().getValue());
    } else {
      needsList = true;
    }
  }

  @Nullable List<NodeView> nodes() {
    return nodes;
  }

  int listed() {
    return listed.size();
  }

  void addTo(Entries job) {
    if (!selector.isEmpty()) {
      job.put("node_selector", selector);
    }
    if (needsList || !listed.isEmpty()) {
      job.put("only_nodes", nodes == null ? listed : nodes.stream().map(NodeView::name).toList());
    }
    if (!avoided.isEmpty()) {
      job.put("avoid_nodes", avoided);
    }
  }
}
