package dev.candor.kubernetes.api;

import dev.candor.kubernetes.objects.Budget;
import dev.candor.kubernetes.objects.DeviceClaim;
import dev.candor.kubernetes.objects.DeviceClass;
import dev.candor.kubernetes.objects.DeviceSlice;
import dev.candor.kubernetes.objects.Item;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.kubernetes.objects.Namespace;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodGroup;
import dev.candor.kubernetes.objects.StorageClass;
import dev.candor.kubernetes.objects.StorageNode;
import dev.candor.kubernetes.objects.Volume;
import dev.candor.kubernetes.objects.VolumeClaim;
import dev.candor.model.pod.PodId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that is known of the cluster, kept up by one watch for each kind. A standby keeps it too, and
 * so takes over at once.
 */
public final class View implements Watch.Listener, AutoCloseable {
  /** Hears of every change, in order. It must not block. */
  public interface Follower {
    void changed(Item item, boolean gone);

    /** Whether every watch is up to date. */
    void current(boolean current);
  }

  private static final Logger LOG = LoggerFactory.getLogger(View.class);

  public final Watch<KubeNode> nodes;
  public final Watch<StorageNode> storageNodes;
  public final Watch<Namespace> namespaces;
  public final Watch<Volume> volumes;
  public final Watch<VolumeClaim> claims;
  public final Watch<StorageClass> storageClasses;
  public final Watch<DeviceClass> deviceClasses;
  public final Watch<DeviceSlice> deviceSlices;
  public final Watch<DeviceClaim> deviceClaims;
  public final Watch<Budget> budgets;
  public final Watch<PodGroup> podGroups;
  public final Watch<Pod> pods;

  private final List<Watch<?>> all;
  private final Set<Watch<?>> behind = new HashSet<>();
  private final CompletableFuture<Optional<String>> first = new CompletableFuture<>();
  private @Nullable Follower follower;
  private boolean warned;

  public View(Api api) {
    nodes = new Watch<>(api, "/api/v1/nodes", KubeNode.class, this);
    storageNodes = new Watch<>(api, "/apis/storage.k8s.io/v1/csinodes", StorageNode.class, this);
    namespaces = new Watch<>(api, "/api/v1/namespaces", Namespace.class, this);
    volumes = new Watch<>(api, "/api/v1/persistentvolumes", Volume.class, this);
    claims = new Watch<>(api, "/api/v1/persistentvolumeclaims", VolumeClaim.class, this);
    storageClasses =
        new Watch<>(api, "/apis/storage.k8s.io/v1/storageclasses", StorageClass.class, this);
    deviceClasses = new Watch<>(api, Watch.DEVICES + "deviceclasses", DeviceClass.class, this);
    deviceSlices = new Watch<>(api, Watch.DEVICES + "resourceslices", DeviceSlice.class, this);
    deviceClaims = new Watch<>(api, Watch.DEVICES + "resourceclaims", DeviceClaim.class, this);
    budgets = new Watch<>(api, "/apis/policy/v1/poddisruptionbudgets", Budget.class, this);
    podGroups =
        new Watch<>(api, "/apis/scheduling.x-k8s.io/v1alpha1/podgroups", PodGroup.class, this);
    pods = new Watch<>(api, "/api/v1/pods", Pod.class, this);
    all =
        List.of(
            nodes,
            storageNodes,
            namespaces,
            volumes,
            claims,
            storageClasses,
            deviceClasses,
            deviceSlices,
            deviceClaims,
            budgets,
            podGroups,
            pods);
    behind.addAll(all);
  }

  /** The very pod that an attempt on the node has or had, if it is still there. */
  public Optional<Pod> podOf(@Nullable PodId id, String node) {
    return id == null
        ? Optional.empty()
        : pods.find(id.name())
            .filter(
                pod ->
                    pod.metadata().uid().startsWith(id.uid())
                        && pod.spec().nodeName().equals(node));
  }

  /** Returns once everything is listed, or else with the first trouble. */
  public Optional<String> start() {
    all.forEach(Watch::start);
    return first.join();
  }

  /** Tells the follower of all that there is, and then of each change. It replaces the last one. */
  public synchronized void follow(@Nullable Follower next) {
    follower = next;
    if (next != null) {
      all.forEach(watch -> watch.all().forEach(item -> next.changed(item, false)));
      next.current(behind.isEmpty());
    }
  }

  @Override
  public synchronized void changed(Item item, boolean gone) {
    if (follower != null) {
      follower.changed(item, gone);
    }
  }

  /** Trouble with no words is a watch that has only lost its place. */
  @Override
  public synchronized void standing(Watch<?> watch, @Nullable String trouble) {
    boolean changed = trouble == null ? behind.remove(watch) : behind.add(watch);
    if (trouble != null
        && !trouble.isEmpty()
        && !first.complete(Optional.of(watch.kind() + ": " + trouble))
        && first.join().isEmpty()
        && !warned) {
      warned = true;
      LOG.warn(
          "out of touch with Kubernetes ({}: {}); pods go on running, and none is placed until that passes",
          watch.kind(),
          trouble);
    }
    if (behind.isEmpty()) {
      first.complete(Optional.empty());
      if (warned) {
        warned = false;
        LOG.info("in touch with Kubernetes again");
      }
    }
    if (changed && follower != null) {
      follower.current(behind.isEmpty());
    }
  }

  @Override
  public void close() {
    all.forEach(Watch::close);
  }
}
