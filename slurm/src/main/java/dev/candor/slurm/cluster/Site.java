package dev.candor.slurm.cluster;

import dev.candor.client.CandorClient;
import dev.candor.model.access.CallerView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.Config;
import dev.candor.model.config.PoolConfig;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import dev.candor.model.window.WindowView;
import dev.candor.slurm.command.SlurmError;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes and partitions of one cluster. Each is asked for once, when it is first needed. */
public final class Site {
  public static final String GPU_MODEL = "gpu_model";

  private final CandorClient client;
  private @Nullable List<NodeView> nodes;
  private @Nullable Config config;
  private @Nullable CallerView caller;

  public Site(CandorClient client) {
    this.client = client;
  }

  /** In the order in which people list them. */
  public List<NodeView> nodes() {
    if (nodes == null) {
      nodes =
          client.nodes().all().value().items().stream()
              .sorted(Comparator.comparing(NodeView::name, Names.NATURAL_ORDER))
              .toList();
    }
    return nodes;
  }

  /** Slurm's word for one is a reservation. */
  public List<WindowView> windows() {
    if (isFederation()) {
      throw notThroughRouter();
    }
    return client.windows().list().all().value().items();
  }

  public boolean isFederation() {
    return nodes().stream().anyMatch(node -> node.cluster() != null);
  }

  public static SlurmError notThroughRouter() {
    return new SlurmError(
        "Slurm's commands do not work through a federation's router; set CANDOR_SERVER to one of its clusters");
  }

  /** Who is asking. */
  public String user() {
    return caller().user();
  }

  public CallerView caller() {
    if (caller == null) {
      caller = client.whoami().value();
    }
    return caller;
  }

  public List<FoundJob> find(JobRef ref) {
    return new JobFinder(client).find(ref);
  }

  /** The ids of the caller's. */
  public List<String> liveJobsNamed(String name) {
    return client.jobs(JobFinder.live().user(user()).name(name)).all().value().items().stream()
        .filter(job -> job.name().equals(name))
        .map(JobView::id)
        .toList();
  }

  private Config config() {
    if (config == null) {
      if (isFederation()) {
        throw notThroughRouter();
      }
      config = Config.parse(client.config().value().text());
    }
    return config;
  }

  /** A partition is a leaf queue. */
  public List<QueueConfig> partitions() {
    return config().allQueues().filter(queue -> queue.queues().isEmpty()).toList();
  }

  public Optional<QueueConfig> partition(String name) {
    return partitions().stream().filter(queue -> queue.path().equals(name)).findFirst();
  }

  /** That of the caller's jobs with these labels, if they name none. */
  public Optional<QueueConfig> defaultPartition(Map<String, String> labels) {
    return config().placement().stream()
        .flatMap(rule -> rule.queueFor(caller().person(), labels).flatMap(this::partition).stream())
        .filter(this::admitsCaller)
        .findFirst()
        .or(() -> partition(Config.DEFAULT_QUEUE));
  }

  public boolean admitsCaller(QueueConfig partition) {
    return partition.terms().submitters() == null || partition.terms().admits(caller().person());
  }

  public List<NodeView> nodesOf(QueueConfig partition) {
    String pool = partition.terms().pool();
    if (pool == null) {
      return nodes();
    }
    // What cannot be preempted does not borrow the pools inside its own.
    Set<String> pools =
        partition.terms().preemptible()
            ? within(config().pools())
                .filter(each -> each.name().equals(pool))
                .flatMap(own -> within(List.of(own)))
                .map(PoolConfig::name)
                .collect(Collectors.toSet())
            : Set.of(pool);
    return nodes().stream()
        .filter(node -> node.pool() != null && pools.contains(node.pool()))
        .toList();
  }

  private static Stream<PoolConfig> within(List<PoolConfig> pools) {
    return pools.stream().flatMap(pool -> Stream.concat(Stream.of(pool), within(pool.pools())));
  }

  /** A label {@code fast=true} is the feature "fast", and {@code cpu=zen4} the feature "zen4". */
  public static SortedMap<String, Map.Entry<String, String>> features(Map<String, String> labels) {
    SortedMap<String, Map.Entry<String, String>> features = new TreeMap<>();
    labels.forEach(
        (key, value) -> {
          if (!key.equals(GPU_MODEL) && !value.equals("false")) {
            features.putIfAbsent(value.equals("true") ? key : value, Map.entry(key, value));
          }
        });
    return features;
  }

  /** Without those that every agent has by itself. */
  public static String featureList(NodeView node) {
    return features(node.labels()).entrySet().stream()
        .filter(feature -> !feature.getValue().getKey().matches("os|arch"))
        .map(Map.Entry::getKey)
        .reduce((one, other) -> one + "," + other)
        .orElse("(null)");
  }

  /** Whether the type, such as a100, is the node's model of GPU or words of that. */
  public static boolean hasGpuType(NodeView node, String type) {
    return ("_" + typeName(node.labels().getOrDefault(GPU_MODEL, "")) + "_")
        .contains("_" + typeName(type) + "_");
  }

  /** Such as gpu:a100:2, for what it has or for what is in use. */
  public static String gres(NodeView node, Resources resources) {
    String type = typeName(node.labels().getOrDefault(GPU_MODEL, ""));
    return Amounts.gres(resources, "")
        .map(all -> type.isEmpty() ? all : all.replaceFirst("(?<![^,])gpu:", "gpu:" + type + ":"))
        .orElse("(null)");
  }

  /** A model as one word. */
  public static String typeName(String model) {
    return model.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]+", "_");
  }
}
