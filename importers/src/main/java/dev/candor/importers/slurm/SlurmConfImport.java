package dev.candor.importers.slurm;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Translates slurm.conf: a queue for each partition, and the flags that each node's agent needs.
 */
public final class SlurmConfImport {
  private static final Pattern SIGN =
      Pattern.compile("(?im)^[ \\t]*+(PartitionName|NodeName|ClusterName)[ \\t]*+=");

  private final Setting file;
  private final Map<String, Stanza> nodes = new LinkedHashMap<>();
  private final PoolTree pools;
  private final QueueDraft root = QueueDraft.root();

  private SlurmConfImport(Setting file) {
    this.file = file;
    for (Stanza line : Stanza.all(file, "NodeName")) {
      line.hosts().forEach(node -> nodes.put(node, line));
      if (nodes.size() > Hostlist.MOST) {
        throw line.line().invalid("more than the limit of " + Hostlist.MOST + " nodes");
      }
    }
    pools = new PoolTree("", nodes.keySet());
  }

  public static boolean isOne(String text) {
    return !text.stripLeading().startsWith("#!") && SIGN.matcher(text).find();
  }

  /**
   * The function reads a file beside this one.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text, Function<String, Optional<String>> beside) {
    return new SlurmConfImport(Setting.of(ConfLines.parse(text, beside))).translate();
  }

  private Translation translate() {
    List<Stanza> partitions = Stanza.all(file, "PartitionName");
    if (partitions.isEmpty()) {
      throw new InvalidInput(0, "no PartitionName is defined");
    }
    boolean preempts =
        file.get("PreemptType")
            .filter(type -> !type.text().equalsIgnoreCase("preempt/none"))
            .isPresent();
    Entries config = new Entries();
    if (preempts) {
      file.require("PreemptType")
          .approximate(
              "queues have no tiers; give a guarantee to each that may take its room back");
    } else {
      config.put("preemption", new Entries().put("rules", List.of()));
    }
    Map<Stanza, QueueDraft> queues = new LinkedHashMap<>();
    partitions.forEach(
        partition -> queues.put(partition, root.add(partition.line(), partition.name())));
    bind(queues);
    queues.forEach(
        (partition, queue) -> {
          limit(partition, queue.keys());
          admit(partition, queue.keys());
        });
    config.putIfAny("pools", pools.pools()).put("queues", root.queues());
    partitions.stream()
        .filter(partition -> partition.get("Default").filter(Setting::truth).isPresent())
        .toList()
        .reversed()
        .stream()
        .findFirst()
        .ifPresent(
            partition ->
                config.put(
                    "placement",
                    List.of(
                        new Entries().put("queue", requireNonNull(queues.get(partition)).path()))));
    describeAgents();
    return Translation.ofConfig(config, file.notes(SlurmConfImport::why));
  }

  private void bind(Map<Stanza, QueueDraft> queues) {
    Map<String, List<String>> sets = new HashMap<>(Map.of("ALL", List.copyOf(nodes.keySet())));
    for (Stanza set : Stanza.all(file, "NodeSet")) {
      List<String> features = set.items("Feature");
      sets.put(
          set.name(),
          Stream.concat(
                  listed(set).stream(),
                  nodes.entrySet().stream()
                      .filter(
                          node ->
                              !Collections.disjoint(
                                  features, node.getValue().items("Feature", "Features")))
                      .map(Map.Entry::getKey))
              .toList());
    }
    Map<Stanza, Set<String>> members = new LinkedHashMap<>();
    for (Stanza partition : queues.keySet()) {
      Set<String> own =
          listed(partition).stream()
              .flatMap(
                  name ->
                      sets
                          .getOrDefault(name.equalsIgnoreCase("ALL") ? "ALL" : name, List.of(name))
                          .stream())
              .collect(Collectors.toCollection(LinkedHashSet::new));
      own.stream()
          .filter(node -> !nodes.containsKey(node))
          .findFirst()
          .ifPresent(
              node -> {
                throw partition
                    .line()
                    .invalid("no NodeName line has its node " + Words.quote(node));
              });
      members.put(partition, own);
    }
    members.entrySet().stream()
        .sorted(Comparator.comparingInt(partition -> -partition.getValue().size()))
        .forEach(
            partition -> {
              QueueDraft queue = requireNonNull(queues.get(partition.getKey()));
              String pool =
                  pools.add(queue.path(), partition.getValue(), partition.getKey().line());
              if (!pool.isEmpty()) {
                queue.keys().put("pool", pool);
              }
            });
  }

  private static List<String> listed(Stanza line) {
    return line.get("Nodes").map(list -> list.take().as(Hostlist::expand)).orElse(List.of());
  }

  private void limit(Stanza partition, Entries keys) {
    partition
        .get("MaxTime")
        .flatMap(time -> time.take().as(SlurmUnits::limit))
        .ifPresent(time -> keys.put("max_time_limit", time));
    partition
        .get("DefaultTime")
        .filter(time -> !time.text().equalsIgnoreCase("NONE"))
        .flatMap(time -> time.take().as(SlurmUnits::limit))
        .ifPresent(time -> keys.put("default_time_limit", time));
    partition
        .get("DefMemPerNode", "DefMemPerCPU")
        .or(() -> file.get("DefMemPerNode"))
        .or(() -> file.get("DefMemPerCPU"))
        .filter(memory -> !memory.text().matches("(?i)0|unlimited"))
        .ifPresent(
            memory -> {
              keys.put(
                  "default_resources",
                  new Entries().putAmount(Resources.MEMORY, memory.take().as(SlurmUnits::memory)));
              if (memory.key().equalsIgnoreCase("DefMemPerCPU")) {
                memory.approximate(
                    "it is the default for each node of a job, however many cores that has");
              }
            });
    Optional<Setting> sharing = partition.get("OverSubscribe", "Shared");
    sharing
        .filter(mode -> !mode.text().matches("(?i)no|exclusive"))
        .ifPresent(mode -> mode.drop("jobs never share a core"));
    if (sharing.filter(mode -> mode.text().equalsIgnoreCase("EXCLUSIVE")).isPresent()
        || file.get("SelectType").filter(type -> type.text().equals("select/linear")).isPresent()) {
      keys.put("whole_nodes", true);
    }
  }

  /** Where it cannot tell who may submit, nobody may. */
  private static void admit(Stanza partition, Entries keys) {
    partition
        .get("AllowGroups")
        .filter(list -> !list.text().isEmpty() && !list.text().equalsIgnoreCase("ALL"))
        .ifPresent(
            list ->
                keys.put("submitters", Naming.groups(list, List.of(list.text().split(",", 0)))));
    if (partition.get("RootOnly").filter(Setting::truth).isPresent()) {
      keys.put("submitters", List.of("root"));
    }
    partition
        .get("State")
        .filter(state -> !state.text().equalsIgnoreCase("UP"))
        .ifPresent(
            state -> {
              keys.put("submitters", List.of());
              state.approximate("its queue takes no jobs");
            });
    for (String key : List.of("AllowAccounts", "AllowQos", "DenyAccounts", "DenyQos")) {
      partition
          .get(key)
          .filter(
              list ->
                  !list.text().isEmpty()
                      && !(key.startsWith("Allow") && list.text().equalsIgnoreCase("ALL")))
          .ifPresent(
              list -> {
                keys.put("submitters", List.of());
                list.approximate(
                    "the members are in Slurm's database, so nobody may submit until you list them in submitters");
              });
    }
  }

  private void describeAgents() {
    Map<Stanza, Map<String, List<String>>> byLine = new LinkedHashMap<>();
    nodes.forEach(
        (node, line) ->
            byLine
                .computeIfAbsent(line, _ -> new LinkedHashMap<>())
                .computeIfAbsent(
                    pools
                        .labelsOf(node)
                        .map(label -> " --label " + label)
                        .collect(Collectors.joining()),
                    _ -> new ArrayList<>())
                .add(node));
    byLine.forEach(
        (line, alike) -> {
          String flags = flags(line);
          alike.forEach(
              (labels, names) ->
                  line.line()
                      .approximate(
                          "on %s, run: candor agent%s%s"
                              .formatted(Hostlist.compress(names), flags, labels)));
        });
  }

  private static String flags(Stanza node) {
    ToIntFunction<String> count = key -> node.get(key).map(Setting::count).orElse(1);
    long cores =
        (long) count.applyAsInt("Boards")
            * count.applyAsInt("SocketsPerBoard")
            * count.applyAsInt("Sockets")
            * count.applyAsInt("CoresPerSocket")
            * count.applyAsInt("ThreadsPerCore");
    StringJoiner resources =
        new StringJoiner(",", " --resources ", "")
            .add("cpu=" + node.get("CPUs", "Procs").map(cpus -> (long) cpus.count()).orElse(cores));
    node.get("RealMemory")
        .ifPresent(
            memory ->
                resources.add(
                    "memory="
                        + (memory.count() - node.get("MemSpecLimit").map(Setting::count).orElse(0))
                        + "Mi"));
    List<String> labels =
        new ArrayList<>(
            node.items("Feature", "Features").stream().map(feature -> feature + "=true").toList());
    Map<String, Long> generic = new TreeMap<>();
    Set<String> models = new TreeSet<>();
    for (String gres : node.items("Gres")) {
      List<String> parts =
          List.of(gres.replaceFirst("\\(.*", "").replace(":no_consume", "").split(":", -1));
      boolean counted = parts.size() > 1 && parts.getLast().matches("\\d{1,9}[KMGkmg]?");
      generic.merge(
          parts.getFirst(), counted ? Quantities.parse("gres", parts.getLast()) : 1, Long::sum);
      parts.subList(1, parts.size() - (counted ? 1 : 0)).stream()
          .filter(_ -> parts.getFirst().equals(Resources.GPU))
          .forEach(models::add);
    }
    generic.forEach((name, amount) -> resources.add(name + "=" + amount));
    models.stream()
        .limit(1)
        .forEach(model -> labels.add("gpu_model=" + (models.size() == 1 ? model : "mixed")));
    return resources
        + labels.stream()
            .map(label -> " --label " + Words.shellWord(label))
            .collect(Collectors.joining())
        + node.get("NodeAddr")
            .filter(_ -> node.hosts().size() == 1)
            .map(address -> " --address " + Words.shellWord(address.text()))
            .orElse("");
  }

  private static String why(String key) {
    return switch (key.toLowerCase(Locale.ROOT)) {
      case "maxnodes", "minnodes", "maxcpuspernode", "maxmempercpu", "maxmempernode" ->
          "a queue does not limit the size of one job; use user_max";
      case "prioritytier", "priority", "priorityjobfactor" ->
          "queues have no priority; use weight and guarantee";
      case "qos" -> "its limits are in Slurm's database; write them as max and user_max";
      default -> Setting.NO_COUNTERPART;
    };
  }
}
