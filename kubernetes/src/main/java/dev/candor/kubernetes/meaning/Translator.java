package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.Affinity;
import dev.candor.kubernetes.objects.NodeSelector;
import dev.candor.kubernetes.objects.Placing;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.kubernetes.objects.TaskGroup;
import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Preference;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.constraint.Toleration;
import dev.candor.model.job.Block;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.scheduler.state.LaunchTerms;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns pods into kinds of task, in the light of the cluster's other objects. */
public final class Translator {
  /** What a pod takes and is, on whichever node. */
  public record Presence(Resources request, List<String> marks) {}

  /** A pod's own weights are at most 100 each. */
  private static final int OUTWEIGHS_ALL = 10_000;

  private final View view;
  private final Devices devices;
  private final Interests interests;
  private Set<String> limitedDrivers = Set.of();

  public Translator(View view, Interests interests, Devices devices) {
    this.devices = devices;
    this.view = view;
    this.interests = interests;
  }

  /**
   * To be called when the limits on volumes may have changed. Returns whether any pod's request
   * has.
   */
  public boolean reviewDrivers() {
    Set<String> before = limitedDrivers;
    limitedDrivers =
        view.storageNodes.all().stream()
            .flatMap(node -> Nodes.attachable(node).names().stream())
            .collect(Collectors.toSet());
    return !before.equals(limitedDrivers);
  }

  public static boolean hasClaims(Pod pod) {
    return !pod.spec().resourceClaims().isEmpty() || !Storage.claims(pod).isEmpty();
  }

  public Subject subject(Pod pod) {
    return subject(pod.metadata().namespace(), pod.metadata().labels(), pod.isBeingDeleted());
  }

  public Subject subject(String namespace, Map<String, String> labels, boolean leaving) {
    return new Subject(
        namespace,
        view.namespaces.find(namespace).map(found -> found.metadata().labels()).orElse(Map.of()),
        labels,
        leaving);
  }

  public Presence presence(Pod pod, Relations own) {
    Storage storage = new Storage(pod, view, limitedDrivers);
    return new Presence(
        request(pod, storage, new DeviceNeeds(pod, view, devices)),
        relations(pod, own, storage).marks());
  }

  private static Resources request(Pod pod, Storage storage, DeviceNeeds needs) {
    return Requests.of(pod).plus(Resources.of(storage.attachments)).plus(needs.request);
  }

  private Relations relations(Pod pod, Relations own, Storage storage) {
    Stream<NeighbourRule> exclusive =
        storage.exclusive.stream()
            .map(
                claim ->
                    NeighbourRule.apart(
                        "another pod's use of its " + claim, NeighbourRule.CLUSTER, claim));
    return interests.complete(
        new Relations(
            Stream.concat(own.rules().stream(), exclusive).toList(),
            Stream.concat(own.marks().stream(), storage.exclusive.stream()).toList(),
            own.interests(),
            own.preferences()),
        subject(pod));
  }

  /**
   * The pod as a group of one.
   *
   * @param failedOn the nodes for which its claims could not be met, which it then tries last
   */
  public GroupSpec kind(Pod pod, Relations own, String name, List<String> failedOn) {
    PodSpec spec = pod.spec();
    Storage storage = new Storage(pod, view, limitedDrivers);
    DeviceNeeds needs = new DeviceNeeds(pod, view, devices);
    Block block = ownBlock(spec).or(() -> Optional.ofNullable(needs.block)).orElse(storage.block);
    List<NodeRule> rules =
        Stream.of(storage.rules, needs.rules, devices.rulesFor(Requests.of(pod)))
            .flatMap(List::stream)
            .toList();
    Long deadline = spec.activeDeadlineSeconds();
    return group(
        name,
        1,
        request(pod, storage, needs),
        spec,
        deadline == null ? null : Duration.ofSeconds(deadline),
        block != null
            ? Constraints.blocked(block.reason(), block.message())
            : constraints(
                spec,
                rules,
                relations(pod, own, storage),
                spec.preemptionPolicy().equals("Never"),
                failedOn));
  }

  /** What a task group of the pod's keeps room for. */
  public GroupSpec standIn(TaskGroup group, Pod declarer) {
    Subject self = subject(declarer.metadata().namespace(), group.labels(), false);
    return group(
        Membership.title(group.name()),
        0,
        Requests.ofStandIn(group),
        group,
        null,
        constraints(
            group,
            devices.rulesFor(Requests.ofStandIn(group)),
            interests.complete(Relations.of(group, self), self),
            false,
            List.of()));
  }

  /** Of the pods that Candor makes itself, which have no rules of their own. */
  public LaunchTerms ofLaunched(Subject subject, Map<String, Toleration> tolerations) {
    Relations relations = interests.complete(Relations.NONE, subject);
    return new LaunchTerms(
        new Constraints(null, List.of(), List.of(), relations.rules(), relations.marks(), false),
        tolerations,
        devices.rulesForGpus());
  }

  private static Optional<Block> ownBlock(PodSpec spec) {
    if (!spec.schedulingGates().isEmpty()) {
      return Optional.of(
          new Block(
              WaitReason.GATED, "it has the scheduling gate " + names(spec.schedulingGates())));
    }
    if (spec.workloadRef() != null || spec.schedulingGroup() != null) {
      return Optional.of(
          new Block(
              WaitReason.UNSUPPORTED,
              "it has a %s, which Candor does not read; declare its gang by labels"
                  .formatted(spec.workloadRef() != null ? "workloadRef" : "schedulingGroup")));
    }
    return Optional.empty();
  }

  private static String names(List<PodSpec.Named> items) {
    return Words.list(items.stream().map(PodSpec.Named::name).toList());
  }

  private static GroupSpec group(
      String name,
      int count,
      Resources request,
      Placing placing,
      @Nullable Duration timeLimit,
      Constraints constraints) {
    return new GroupSpec(
        name,
        List.of(),
        count,
        request,
        new TreeMap<>(placing.nodeSelector()),
        Collections.emptySortedMap(),
        null,
        timeLimit,
        0,
        null,
        constraints,
        null);
  }

  private static Constraints constraints(
      Placing placing,
      List<NodeRule> ofClaims,
      Relations relations,
      boolean neverPreempts,
      List<String> failedOn) {
    Stream<Preference> shunned =
        failedOn.isEmpty()
            ? Stream.empty()
            : Stream.of(
                new Preference(
                    OUTWEIGHS_ALL, NodeRule.byName(Requirement.Operator.NOT_IN, failedOn), null));
    Stream<NodeRule> own =
        Optional.ofNullable(placing.affinity())
            .map(Affinity::nodeAffinity)
            .map(Affinity.ToNodes::required)
            .map(required -> Selectors.rule(required, false))
            .stream();
    return new Constraints(
        null,
        Stream.concat(own, ofClaims.stream()).distinct().toList(),
        placing.tolerations().stream().flatMap(Translator::toleration).toList(),
        relations.rules(),
        relations.marks(),
        neverPreempts,
        Stream.of(liked(placing), relations.preferences().stream(), shunned)
            .flatMap(each -> each)
            .toList());
  }

  private static Stream<Preference> liked(Placing placing) {
    return Optional.ofNullable(placing.affinity()).map(Affinity::nodeAffinity).stream()
        .flatMap(affinity -> affinity.preferred().stream())
        .flatMap(
            liked ->
                Stream.ofNullable(liked.preference())
                    .map(
                        term ->
                            new Preference(
                                liked.weight(),
                                Selectors.rule(new NodeSelector(List.of(term)), false),
                                null)));
  }

  /** One with an operator that is not known tolerates nothing. */
  private static Stream<Toleration> toleration(Placing.Tolerated tolerated) {
    String key = tolerated.key().isEmpty() ? null : tolerated.key();
    String effect = tolerated.effect().isEmpty() ? null : tolerated.effect();
    return switch (tolerated.operator()) {
      case "Exists" -> Stream.of(new Toleration(key, null, effect));
      case "", "Equal" -> Stream.of(new Toleration(key, tolerated.value(), effect));
      default -> Stream.empty();
    };
  }
}
