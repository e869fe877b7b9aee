package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.Volume;
import dev.candor.kubernetes.objects.VolumeClaim;
import dev.candor.model.node.NodeSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds a volume for each claim of a pod that has been given a node, or has one provisioned. */
public final class VolumeChoice {
  private record Promise(String claim, String version) {}

  private final View view;

  /** By volume, the claim that it has been asked to go to. That holds until the volume changes. */
  private final Map<String, Promise> promised = new HashMap<>();

  public VolumeChoice(View view) {
    this.view = view;
  }

  /** The request to change that object was refused. */
  public void withdraw(Meta object) {
    promised.remove(object.uid());
  }

  /**
   * Chooses for all of its claims or for none.
   *
   * @param isAnswered whether a node was selected for the claim, and the watch has told of that
   *     since
   */
  public Readiness of(Pod pod, NodeSpec node, Predicate<VolumeClaim> isAnswered) {
    Map<String, Promise> chosen = new HashMap<>();
    List<Readiness.Change> changes = new ArrayList<>();
    String awaited = null;
    for (String key : Storage.claims(pod)) {
      VolumeClaim claim =
          view.claims
              .find(key)
              .filter(found -> found.metadata().deletionTimestamp() == null)
              .orElse(null);
      if (claim == null) {
        return new Readiness.Failed("its claim " + key + " was deleted");
      }
      Optional<Volume> bound =
          view.volumes.find(claim.spec().volumeName()).filter(_ -> claim.isBound());
      if (bound.isPresent()) {
        if (!reaches(node, bound.get())) {
          return new Readiness.Failed(
              "its claim %s has a volume that %s cannot reach".formatted(key, node.name()));
        }
        continue;
      }
      awaited = "a volume for its claim " + key;
      if (Supply.of(claim, view) instanceof Supply.Open supply && !isPromised(claim, supply)) {
        Optional<Volume> free =
            supply.free().stream()
                .filter(
                    volume ->
                        promise(volume).isEmpty()
                            && !chosen.containsKey(volume.metadata().uid())
                            && reaches(node, volume))
                .findFirst();
        if (free.isPresent()) {
          chosen.put(
              free.get().metadata().uid(),
              new Promise(claim.metadata().uid(), free.get().metadata().resourceVersion()));
          changes.add(keep(free.get(), claim));
        } else if (!supply.provisionsFor(node)) {
          return new Readiness.Failed("no volume is left there for its claim " + key);
        } else if (isAnswered.test(claim)) {
          return new Readiness.Failed(
              "%s could not provision a volume there for its claim %s"
                  .formatted(supply.storageClass().provisioner(), key));
        } else {
          changes.add(select(claim, node));
        }
      }
    }
    promised.putAll(chosen);
    return awaited == null ? new Readiness.Ready() : new Readiness.Awaited(awaited, changes);
  }

  private Optional<Promise> promise(Volume volume) {
    return Optional.ofNullable(promised.get(volume.metadata().uid()))
        .filter(promise -> promise.version().equals(volume.metadata().resourceVersion()));
  }

  private boolean isPromised(VolumeClaim claim, Supply.Open supply) {
    return supply.free().stream()
        .flatMap(volume -> promise(volume).stream())
        .anyMatch(promise -> promise.claim().equals(claim.metadata().uid()));
  }

  private static boolean reaches(NodeSpec node, Volume volume) {
    return Storage.rules(volume).stream().allMatch(rule -> rule.admits(node));
  }

  private static Readiness.Change select(VolumeClaim claim, NodeSpec node) {
    return new Readiness.Change(
        claim.metadata(),
        List.of(
            Map.entry(
                claim.path(),
                Map.of(
                    "metadata",
                    annotated(claim.metadata(), VolumeClaim.SELECTED_NODE, node.name())))));
  }

  /** Kubernetes' own controller then binds the two. */
  private static Readiness.Change keep(Volume volume, VolumeClaim claim) {
    Meta taker = claim.metadata();
    return new Readiness.Change(
        volume.metadata(),
        List.of(
            Map.entry(
                "/api/v1/persistentvolumes/" + volume.metadata().name(),
                Map.of(
                    "metadata",
                    annotated(volume.metadata(), "pv.kubernetes.io/bound-by-controller", "yes"),
                    "spec",
                    Map.of(
                        "claimRef",
                        Map.of(
                            "apiVersion",
                            "v1",
                            "kind",
                            "PersistentVolumeClaim",
                            "namespace",
                            taker.namespace(),
                            "name",
                            taker.name(),
                            "uid",
                            taker.uid()))))));
  }

  /** With the version, it is refused if someone else has been quicker. */
  private static Object annotated(Meta object, String key, String value) {
    return Map.of("resourceVersion", object.resourceVersion(), "annotations", Map.of(key, value));
  }
}
