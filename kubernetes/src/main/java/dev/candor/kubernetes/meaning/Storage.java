package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.kubernetes.objects.Volume;
import dev.candor.kubernetes.objects.VolumeClaim;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.job.Block;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.WaitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pod's volumes ask of its node. */
final class Storage {
  private static final String TOPOLOGY = "topology.kubernetes.io/";
  private static final String OLD_TOPOLOGY = "failure-domain.beta.kubernetes.io/";
  private static final List<String> ZONE_LABELS =
      List.of(
          TOPOLOGY + "zone", TOPOLOGY + "region", OLD_TOPOLOGY + "zone", OLD_TOPOLOGY + "region");

  final List<NodeRule> rules = new ArrayList<>();

  /** The claims that only one pod may use. */
  final List<String> exclusive = new ArrayList<>();

  final Map<String, Long> attachments = new TreeMap<>();
  @Nullable Block block;

  /**
   * {@code limited} has the resources of the drivers that attach only so many volumes to a node.
   */
  Storage(Pod pod, View view, Set<String> limited) {
    for (PodSpec.Volume volume : pod.spec().volumes()) {
      if (volume.disk() != null) {
        block =
            new Block(
                WaitReason.UNSUPPORTED,
                "its volume %s names a disk in the pod itself, which Candor cannot judge; mount it through a claim"
                    .formatted(volume.name()));
      }
    }
    claims(pod).forEach(key -> add(key, view, limited));
  }

  /** By their keys. */
  static List<String> claims(Pod pod) {
    return pod.spec().volumes().stream()
        .flatMap(volume -> Stream.ofNullable(claimName(pod, volume)))
        .distinct()
        .map(name -> pod.metadata().namespace() + "/" + name)
        .toList();
  }

  private static @Nullable String claimName(Pod pod, PodSpec.Volume volume) {
    if (volume.persistentVolumeClaim() != null) {
      return volume.persistentVolumeClaim().claimName();
    }
    return volume.ephemeral() == null ? null : pod.metadata().name() + "-" + volume.name();
  }

  static String resource(String driver) {
    return Constraints.VOLUMES + driver.toLowerCase(Locale.ROOT);
  }

  private void add(String key, View view, Set<String> limited) {
    VolumeClaim claim = view.claims.find(key).orElse(null);
    if (claim == null) {
      await(key, "does not exist");
      return;
    }
    if (claim.spec().accessModes().contains("ReadWriteOncePod")) {
      exclusive.add("ReadWriteOncePod claim " + key);
    }
    Volume volume = view.volumes.find(claim.spec().volumeName()).orElse(null);
    if (claim.metadata().deletionTimestamp() != null) {
      await(key, "is being deleted");
    } else if (!claim.isBound()) {
      addUnbound(claim, view, limited);
    } else if (volume == null) {
      await(key, "is bound to volume " + claim.spec().volumeName() + ", which does not exist");
    }
    if (volume != null) {
      add(volume, limited);
    }
  }

  private void addUnbound(VolumeClaim claim, View view, Set<String> limited) {
    String key = claim.metadata().key();
    switch (Supply.of(claim, view)) {
      case Supply.Pending(String cause) -> await(key, cause);
      case Supply.Open open -> {
        open.rule().ifPresent(rules::add);
        attach(open.storageClass().provisioner(), limited);
      }
    }
  }

  private void add(Volume volume, Set<String> limited) {
    rules.addAll(rules(volume));
    Volume.Csi csi = volume.spec().csi();
    if (csi != null) {
      attach(csi.driver(), limited);
    }
  }

  private void attach(String driver, Set<String> limited) {
    if (limited.contains(resource(driver))) {
      attachments.merge(resource(driver), 1L, Long::sum);
    }
  }

  /** What a node must meet to reach it. */
  static List<NodeRule> rules(Volume volume) {
    List<NodeRule> rules = new ArrayList<>();
    Volume.Reach reach = volume.spec().nodeAffinity();
    if (reach != null && reach.required() != null) {
      rules.add(Selectors.rule(reach.required(), true));
    }
    for (String key : ZONE_LABELS) {
      String zones = volume.metadata().labels().get(key);
      if (zones != null) {
        rules.add(within(key, List.of(zones.split("__", -1))));
      }
    }
    return rules;
  }

  /**
   * As in kube-scheduler, an old label is also met by its successor, and a node with no such labels
   * at all is in every zone.
   */
  private static NodeRule within(String key, List<String> zones) {
    List<List<Requirement>> terms = new ArrayList<>();
    terms.add(List.of(new Requirement(key, Requirement.Operator.IN, zones)));
    if (key.startsWith(OLD_TOPOLOGY)) {
      String successor = key.replace(OLD_TOPOLOGY, TOPOLOGY);
      terms.add(List.of(absent(key), new Requirement(successor, Requirement.Operator.IN, zones)));
    }
    terms.add(ZONE_LABELS.stream().map(Storage::absent).toList());
    return new NodeRule(true, List.copyOf(terms));
  }

  private static Requirement absent(String key) {
    return new Requirement(key, Requirement.Operator.ABSENT, List.of());
  }

  private void await(String claim, String cause) {
    block =
        Objects.requireNonNullElse(
            block, new Block(WaitReason.VOLUMES, "its claim " + claim + " " + cause));
  }
}
