package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Affinity;
import dev.candor.kubernetes.objects.Placing;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.kubernetes.objects.TaskGroup;
import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.Preference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one pod about other pods, the marks that it carries for them, and what they need to
 * know of others.
 */
public record Relations(
    List<NeighbourRule> rules,
    List<String> marks,
    List<Interest> interests,
    List<Preference> preferences) {
  public static final Relations NONE = new Relations(List.of(), List.of(), List.of(), List.of());

  private static final String EVERY_ADDRESS = "0.0.0.0";

  private static Relations empty() {
    return new Relations(
        new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  /**
   * Only a pod that Candor may yet place needs its rules; of any other, only what binds others
   * counts.
   */
  public static Relations of(Pod pod, Subject self, boolean toBePlaced) {
    Relations relations = empty();
    Stream.concat(
            pod.spec().containers().stream(),
            pod.spec().initContainers().stream().filter(PodSpec.Container::isSidecar))
        .flatMap(container -> container.ports().stream())
        .filter(port -> port.hostPort() > 0)
        .forEach(relations::addPort);
    relations.add(pod.spec(), self);
    if (toBePlaced) {
      relations.addTaskGroups(pod, self);
    } else {
      relations.rules.clear();
      relations.preferences.clear();
      relations.interests.removeIf(AffinityTarget.class::isInstance);
    }
    return relations.equals(NONE) ? NONE : relations;
  }

  static Relations of(TaskGroup group, Subject self) {
    Relations relations = empty();
    relations.add(group, self);
    return relations;
  }

  /** The rules of its gang's stand-ins need marks before any pod that has those rules has come. */
  private void addTaskGroups(Pod pod, Subject self) {
    try {
      for (TaskGroup group : Membership.declared(pod.metadata())) {
        Subject standIn =
            new Subject(self.namespace(), self.namespaceLabels(), group.labels(), false);
        interests.addAll(of(group, standIn).interests());
      }
    } catch (IllegalArgumentException _) {
      // The pod is rejected for it, in words, when it is enrolled.
    }
  }

  /** Two pods clash on one address, and one on every address clashes with any. */
  private void addPort(PodSpec.Port port) {
    String any =
        "host port "
            + (port.protocol().isEmpty() ? "TCP" : port.protocol())
            + "/"
            + port.hostPort();
    String address = port.hostIP().isEmpty() ? EVERY_ADDRESS : port.hostIP();
    Collections.addAll(marks, any, any + " at " + address);
    List<String> clashing =
        address.equals(EVERY_ADDRESS)
            ? List.of(any)
            : List.of(any + " at " + address, any + " at " + EVERY_ADDRESS);
    clashing.forEach(
        mark -> rules.add(NeighbourRule.apart("its " + any, NeighbourRule.NODE, mark)));
  }

  private void add(Placing placing, Subject self) {
    Affinity affinity =
        Objects.requireNonNullElse(placing.affinity(), new Affinity(null, null, null));
    for (Affinity.SelectorTerm term : required(affinity.podAntiAffinity())) {
      Selection selection = Selection.of(term, self.namespace());
      AffinityTarget others = new AffinityTarget(List.of(selection), false);
      AntiAffinityTarget shunned = new AntiAffinityTarget(selection, term.topologyKey());
      Collections.addAll(interests, others, shunned);
      marks.add(shunned.mark());
      rules.add(
          NeighbourRule.apart(
              "its anti-affinity to %s by %s".formatted(selection, term.topologyKey()),
              term.topologyKey(),
              others.mark()));
    }
    // As in kube-scheduler, a pod counts for affinity only if all the terms select it.
    List<Affinity.SelectorTerm> near = required(affinity.podAffinity());
    AffinityTarget partners =
        new AffinityTarget(
            near.stream().map(term -> Selection.of(term, self.namespace())).distinct().toList(),
            false);
    for (Affinity.SelectorTerm term : near) {
      interests.add(partners);
      rules.add(
          new NeighbourRule(
              NeighbourRule.Kind.NEAR,
              "its affinity to %s by %s"
                  .formatted(Selection.of(term, self.namespace()), term.topologyKey()),
              term.topologyKey(),
              partners.mark(),
              null));
    }
    placing.topologySpreadConstraints().forEach(spread -> add(spread, self));
    prefer(affinity.podAffinity(), NeighbourRule.Kind.NEAR, self);
    prefer(affinity.podAntiAffinity(), NeighbourRule.Kind.APART, self);
  }

  private void add(Placing.Spread spread, Subject self) {
    AffinityTarget peers = new AffinityTarget(List.of(Selection.of(spread, self)), true);
    interests.add(peers);
    NeighbourRule rule =
        new NeighbourRule(
            NeighbourRule.Kind.SPREAD,
            "its topology spread over %s (maxSkew %s)"
                .formatted(spread.topologyKey(), spread.maxSkew()),
            spread.topologyKey(),
            peers.mark(),
            new NeighbourRule.Spread(
                spread.maxSkew(),
                spread.minDomains(),
                !spread.nodeAffinityPolicy().equals("Ignore"),
                spread.nodeTaintsPolicy().equals("Honor")));
    if (spread.whenUnsatisfiable().equals("ScheduleAnyway")) {
      preferences.add(new Preference(1, null, rule));
    } else {
      rules.add(rule);
    }
  }

  private void prefer(Affinity.@Nullable ToPods affinity, NeighbourRule.Kind kind, Subject self) {
    for (Affinity.WeighedTerm weighed :
        affinity == null ? List.<Affinity.WeighedTerm>of() : affinity.preferred()) {
      Affinity.SelectorTerm term = weighed.podAffinityTerm();
      if (term != null) {
        AffinityTarget others =
            new AffinityTarget(List.of(Selection.of(term, self.namespace())), false);
        interests.add(others);
        preferences.add(
            new Preference(
                weighed.weight(),
                null,
                new NeighbourRule(
                    kind, "its preference", term.topologyKey(), others.mark(), null)));
      }
    }
  }

  private static List<Affinity.SelectorTerm> required(Affinity.@Nullable ToPods affinity) {
    return affinity == null ? List.of() : affinity.required();
  }
}
