package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Affinity;
import dev.candor.kubernetes.objects.Placing;
import dev.candor.model.constraint.Requirement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods that one term of a rule is about.
 *
 * @param namespaceLabels selects further namespaces; null for none
 */
record Selection(
    List<String> namespaces,
    @Nullable List<Requirement> namespaceLabels,
    List<Requirement> labels) {
  static Selection of(Affinity.SelectorTerm term, String ownNamespace) {
    return new Selection(
        term.namespaces().isEmpty() && term.namespaceSelector() == null
            ? List.of(ownNamespace)
            : term.namespaces(),
        term.namespaceSelector() == null ? null : Selectors.of(term.namespaceSelector()),
        Selectors.of(term.labelSelector()));
  }

  static Selection of(Placing.Spread spread, Subject owner) {
    Stream<Requirement> sameAsOwn =
        spread.matchLabelKeys().stream()
            .flatMap(
                key ->
                    Stream.ofNullable(owner.labels().get(key))
                        .map(value -> Selectors.equal(key, value)));
    return new Selection(
        List.of(owner.namespace()),
        null,
        Selectors.sorted(Stream.concat(Selectors.of(spread.labelSelector()).stream(), sameAsOwn)));
  }

  boolean selects(Subject pod) {
    return (namespaces.contains(pod.namespace())
            || (namespaceLabels != null
                && Selectors.select(namespaceLabels, pod.namespaceLabels())))
        && Selectors.select(labels, pod.labels());
  }

  /** "pods [app in (web)] of [shop]". */
  @Override
  public String toString() {
    return "pods "
        + labels
        + (namespaces.isEmpty() ? "" : " of " + namespaces)
        + (namespaceLabels == null ? "" : " of namespaces " + namespaceLabels);
  }
}
