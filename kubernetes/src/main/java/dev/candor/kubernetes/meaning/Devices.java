package dev.candor.kubernetes.meaning;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.DeviceClaim;
import dev.candor.kubernetes.objects.DeviceClass;
import dev.candor.kubernetes.objects.DeviceSlice;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.job.Constraints;
import dev.candor.model.resource.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The devices that drivers have published for single nodes. A node offers a count for each class,
 * and a device that is in several classes counts in each.
 */
public final class Devices {
  /** The label of a node whose GPUs can be had only through claims. */
  static final String CLAIMED_GPUS = "candor.dev/gpus-by-claim-only";

  /** Its devices also count as {@code gpu}, so that queues' limits and shares hold for them. */
  private static final String GPU_CLASS = "gpu.nvidia.com";

  private static final int LONGEST_CLASS = 200;

  /** How Kubernetes names one. */
  public record Id(String driver, String pool, String device) {
    static Id of(DeviceClaim.Result result) {
      return new Id(result.driver(), result.pool(), result.device());
    }
  }

  private final View view;
  private Set<String> understood = Set.of();
  private Map<Id, List<String>> classes = Map.of();
  private Map<String, List<Id>> byNode = Map.of();
  private boolean anyGpus;

  public Devices(View view) {
    this.view = view;
  }

  /** To be called when slices or classes have changed. Returns the nodes whose offer has. */
  public Set<String> review() {
    Map<String, Resources> before = offers();
    Map<String, BiPredicate<String, DeviceSlice.Device>> tests = new TreeMap<>();
    view.deviceClasses
        .all()
        .forEach(kind -> test(kind).ifPresent(test -> tests.put(kind.metadata().name(), test)));
    understood = tests.keySet();
    classes = new HashMap<>();
    byNode = new HashMap<>();
    for (DeviceSlice.Spec slice : latestSlices()) {
      for (DeviceSlice.Device device : slice.devices()) {
        Id id = new Id(slice.driver(), slice.pool().name(), device.name());
        List<String> own =
            tests.entrySet().stream()
                .filter(test -> test.getValue().test(slice.driver(), device))
                .map(Map.Entry::getKey)
                .toList();
        if (device.isPlain() && classes.putIfAbsent(id, own) == null) {
          byNode.computeIfAbsent(slice.nodeName(), _ -> new ArrayList<>()).add(id);
        }
      }
    }
    Map<String, Resources> after = offers();
    anyGpus = after.values().stream().anyMatch(offer -> offer.get(Resources.GPU) > 0);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .filter(node -> !Objects.equals(before.get(node), after.get(node)))
        .collect(Collectors.toSet());
  }

  private Map<String, Resources> offers() {
    return byNode.keySet().stream().collect(Collectors.toMap(node -> node, this::on));
  }

  private List<DeviceSlice.Spec> latestSlices() {
    List<DeviceSlice.Spec> all =
        view.deviceSlices.all().stream()
            .sorted(Comparator.comparing(slice -> slice.metadata().name()))
            .map(DeviceSlice::spec)
            .toList();
    Map<List<String>, Long> latest = new HashMap<>();
    all.forEach(
        slice ->
            latest.merge(
                List.of(slice.driver(), slice.pool().name()),
                slice.pool().generation(),
                Math::max));
    return all.stream()
        .filter(
            slice ->
                !slice.nodeName().isEmpty()
                    && Objects.equals(
                        latest.get(List.of(slice.driver(), slice.pool().name())),
                        slice.pool().generation()))
        .toList();
  }

  private static Optional<BiPredicate<String, DeviceSlice.Device>> test(DeviceClass kind) {
    Optional<BiPredicate<String, DeviceSlice.Device>> all =
        kind.metadata().name().length() > LONGEST_CLASS
            ? Optional.empty()
            : Optional.of((_, _) -> true);
    for (DeviceClass.Selector selector : kind.spec().selectors()) {
      all =
          all.flatMap(
              sofar ->
                  Optional.ofNullable(selector.cel())
                      .flatMap(cel -> DeviceSelector.parse(cel.expression()))
                      .map(sofar::and));
    }
    return all;
  }

  boolean understands(String deviceClass) {
    return understood.contains(deviceClass);
  }

  Resources on(String node) {
    return count(byNode.getOrDefault(node, List.of()).stream());
  }

  Resources count(Stream<Id> devices) {
    return devices
        .flatMap(id -> classes.getOrDefault(id, List.of()).stream())
        .map(name -> count(name, 1))
        .reduce(Resources.NONE, Resources::plus);
  }

  static Resources count(String deviceClass, long count) {
    return Resources.of(
            Map.of(
                Constraints.DEVICES + deviceClass,
                count,
                Resources.GPU,
                deviceClass.equals(GPU_CLASS) ? count * Resources.WHOLE : 0))
        .withoutZeros();
  }

  /** Those that the fewest other classes could use come first. */
  Stream<Id> of(String deviceClass, String node) {
    return byNode.getOrDefault(node, List.of()).stream()
        .filter(id -> requireNonNull(classes.get(id)).contains(deviceClass))
        .sorted(Comparator.comparingInt(id -> requireNonNull(classes.get(id)).size()));
  }

  /** For what a pod's containers ask of a device plugin. */
  List<NodeRule> rulesFor(Resources request) {
    return request.get(Resources.GPU) > 0 ? rulesForGpus() : List.of();
  }

  /** They keep a pod that asks a device plugin for GPUs off the nodes that have none. */
  public List<NodeRule> rulesForGpus() {
    return anyGpus
        ? List.of(
            new NodeRule(
                false,
                List.of(
                    List.of(
                        new Requirement(CLAIMED_GPUS, Requirement.Operator.ABSENT, List.of())))))
        : List.of();
  }
}
