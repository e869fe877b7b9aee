package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.NodeSelector;
import dev.candor.kubernetes.objects.StorageClass;
import dev.candor.kubernetes.objects.Volume;
import dev.candor.kubernetes.objects.VolumeClaim;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.node.NodeSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a claim that is not bound can get a volume. */
sealed interface Supply {
  /** No choice of a node would help. The cause goes on from the claim's name. */
  record Pending(String cause) implements Supply {}

  /**
   * It waits for a node to be chosen.
   *
   * @param free the volumes that would do, the smallest first
   */
  record Open(StorageClass storageClass, List<Volume> free) implements Supply {
    /** Empty if every node would do. */
    Optional<NodeRule> rule() {
      List<List<Requirement>> terms = new ArrayList<>();
      for (Volume volume : free) {
        List<NodeRule> rules = Storage.rules(volume);
        if (rules.isEmpty()) {
          return Optional.empty();
        }
        terms.addAll(rules.getFirst().terms());
      }
      if (storageClass.provisions()) {
        if (storageClass.allowedTopologies().isEmpty()) {
          return Optional.empty();
        }
        terms.addAll(topologies().terms());
      }
      return Optional.of(new NodeRule(true, terms.stream().distinct().toList()));
    }

    boolean provisionsFor(NodeSpec node) {
      return storageClass.provisions()
          && (storageClass.allowedTopologies().isEmpty() || topologies().admits(node));
    }

    private NodeRule topologies() {
      return Selectors.rule(
          new NodeSelector(
              storageClass.allowedTopologies().stream()
                  .map(
                      place ->
                          new NodeSelector.SelectorTerm(place.matchLabelExpressions(), List.of()))
                  .toList()),
          true);
    }
  }

  static Supply of(VolumeClaim claim, View view) {
    String name = claim.spec().storageClassName();
    StorageClass storageClass = view.storageClasses.find(name).orElse(null);
    if (storageClass == null && !name.isEmpty() && claim.spec().volumeName().isEmpty()) {
      return new Pending("is not bound, and its storage class " + name + " does not exist");
    }
    if (storageClass == null
        || !storageClass.waitsForPod()
        || !claim.spec().volumeName().isEmpty()) {
      return new Pending("is not bound yet");
    }
    String selected = claim.metadata().annotations().get(VolumeClaim.SELECTED_NODE);
    if (selected != null) {
      return new Pending(
          "waits for %s to provision its volume for node %s"
              .formatted(storageClass.provisioner(), Membership.title(selected)));
    }
    List<Volume> free = new ArrayList<>();
    for (Volume volume : view.volumes.all()) {
      if (volume.isKeptFor(claim) && suits(volume, claim)) {
        return new Pending("is about to be bound to volume " + volume.metadata().name());
      }
      if (volume.isFree() && suits(volume, claim)) {
        free.add(volume);
      }
    }
    free.sort(
        Comparator.<Volume>comparingLong(volume -> bytes(volume.spec().capacity()))
            .thenComparing(volume -> volume.metadata().name()));
    return free.isEmpty() && !storageClass.provisions()
        ? new Pending(
            "finds no free volume that would do, and storage class " + name + " provisions none")
        : new Open(storageClass, free);
  }

  private static boolean suits(Volume volume, VolumeClaim claim) {
    Volume.Spec has = volume.spec();
    VolumeClaim.Spec wants = claim.spec();
    return has.storageClassName().equals(wants.storageClassName())
        && has.volumeAttributesClassName().equals(wants.volumeAttributesClassName())
        && has.volumeMode().equals(wants.volumeMode())
        && has.accessModes().containsAll(wants.accessModes())
        && (wants.resources() == null
            || bytes(has.capacity()) >= bytes(wants.resources().requests()))
        && (wants.selector() == null
            || Selectors.select(Selectors.of(wants.selector()), volume.metadata().labels()));
  }

  private static long bytes(Map<String, String> amounts) {
    return Requests.amount(amounts.getOrDefault("storage", "0"), 1);
  }
}
