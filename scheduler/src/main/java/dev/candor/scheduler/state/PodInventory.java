package dev.candor.scheduler.state;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Block;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.pod.Resident;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Seat;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes has said of the pods on its nodes. None of it is stored, since the API server
 * tells it anew.
 */
public final class PodInventory {
  /** All of it, for a copy of the scheduler. */
  public record Frozen(
      boolean current,
      @Nullable LaunchTerms launched,
      SortedMap<String, Resident> residents,
      Map<String, Integer> budgets) {}

  private static final Block STALE =
      new Block(
          WaitReason.NODES_UNAVAILABLE,
          "the server is out of touch with the Kubernetes API server, and places no pod until it has caught up");

  /** A resize changes only these. */
  private static final Resources NOT_RESIZED =
      Resources.of(Map.of(Resources.CPU, 0L, Resources.MEMORY, 0L));

  private final Cluster cluster;
  private final Map<String, Resident> residents = new HashMap<>();
  private final Map<String, Map<String, Resident>> loadsByNode = new HashMap<>();
  private Map<String, Integer> budgets = Map.of();
  private boolean current;
  private @Nullable LaunchTerms launched;

  PodInventory(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Whether the view of the pods is up to date. No pod starts while it is not. */
  public void setCurrent(boolean next) {
    if (current != next) {
      current = next;
      cluster.touch();
    }
  }

  /** What keeps a task of the demand from every node at present. */
  public @Nullable Block block(Demand demand) {
    Block own = demand.key().constraints().block();
    return own != null || current || demand.key().runtime() != TaskRuntime.POD ? own : STALE;
  }

  /** From now on submitted tasks with an image run as pods, under these constraints. */
  public void setLaunched(LaunchTerms next) {
    if (!next.equals(launched)) {
      launched = next;
      cluster.jobs().all().stream()
          .filter(job -> job.spec().groups().stream().anyMatch(group -> group.image() != null))
          .forEach(cluster::rebind);
    }
  }

  public TaskRuntime runtimeOf(Lifecycle lifecycle, GroupSpec group) {
    if (!lifecycle.ownsTasks() || (group.image() != null && launched != null)) {
      return TaskRuntime.POD;
    }
    return group.image() == null ? TaskRuntime.PROCESS : TaskRuntime.CONTAINER;
  }

  Constraints constraintsOf(GroupSpec group) {
    Constraints given =
        group.constraints() == null && group.image() != null && launched != null
            ? launched.of(group.resources())
            : group.constraints();
    return Objects.requireNonNullElse(given, Constraints.NONE);
  }

  /** As a pod asks: for its place in the node's count of pods, and for whole GPUs. */
  static Resources asPod(Resources request) {
    long gpu = Math.ceilDiv(request.get(Resources.GPU), Resources.WHOLE) * Resources.WHOLE;
    return request
        .overriddenBy(Resources.of(Map.of(Constraints.PODS, 1L, Resources.GPU, gpu)))
        .withoutZeros();
  }

  /** How many more pods each disruption budget lets go. One that is not named lets none. */
  public void setBudgets(Map<String, Integer> next) {
    if (!budgets.equals(next)) {
      budgets = next;
      cluster.touch();
    }
  }

  /** The same, less the victims whose eviction the budget may not have seen yet. */
  public long spare(String budget) {
    return budgets.getOrDefault(budget, 0)
        - cluster.attempts().leaving().stream()
            .filter(attempt -> attempt.beneficiary() != null && attempt.budgets().contains(budget))
            .count();
  }

  /** Says where a pod is and what it takes, or with null that it takes nothing any more. */
  public void put(String pod, @Nullable Resident next) {
    AttemptId id = next == null ? null : next.attempt();
    if (next != null && id != null) {
      cluster.attempts().find(id).ifPresent(attempt -> describe(attempt, next));
    }
    Resident kept = next == null || id == null ? next : beyondSeat(next);
    Resident before = kept == null ? residents.remove(pod) : residents.put(pod, kept);
    if (!Objects.equals(before, kept)) {
      count(pod, before, -1);
      count(pod, kept, 1);
      cluster.touch();
    }
  }

  /** What is left of an attempt's load once its seat has grown, if anything. */
  private static @Nullable Resident beyondSeat(Resident resident) {
    Resources rest = resident.load().overriddenBy(NOT_RESIZED).withoutZeros();
    return rest.isEmpty()
        ? null
        : new Resident(
            resident.node(), resident.attempt(), rest, resident.marks(), resident.budgets());
  }

  private void describe(ActiveAttempt attempt, Resident resident) {
    Resources growth =
        Resources.of(
                Map.of(
                    Resources.CPU,
                    resident.load().get(Resources.CPU),
                    Resources.MEMORY,
                    resident.load().get(Resources.MEMORY)))
            .withoutZeros();
    if (!growth.equals(attempt.growth())) {
      cluster
          .attempts()
          .resize(
              attempt,
              growth,
              cluster.slots().asked(attempt.attempt().resources().plus(growth)),
              cluster.now());
      cluster.touch();
    }

    if (!attempt.marks().equals(resident.marks())
        || !attempt.budgets().equals(resident.budgets())) {
      cluster.attempts().mark(attempt, resident.marks());
      attempt.setBudgets(resident.budgets());
      cluster.touch();
    }
  }

  private void count(String pod, @Nullable Resident resident, int sign) {
    if (resident == null) {
      return;
    }
    if (resident.attempt() == null) {
      cluster.nodes().neighbours().count(resident.node(), resident.marks(), sign);
    }
    if (resident.load().isEmpty()) {
      return; // Its node leaves it out of its offer, and so is idle in spite of it.
    }
    Map<String, Resident> onNode =
        loadsByNode.computeIfAbsent(resident.node(), _ -> new HashMap<>());
    onNode.compute(pod, (_, _) -> sign > 0 ? resident : null);
    if (onNode.isEmpty()) {
      loadsByNode.remove(resident.node());
    }
    cluster.nodes().find(resident.node()).ifPresent(node -> load(node, resident, sign));
  }

  private void load(KnownNode node, Resident resident, int sign) {
    Seat seat = new Seat(node, cluster.slots().asked(resident.load()), List.of());
    if (sign > 0) {
      cluster.nodes().take(seat);
    } else {
      cluster.nodes().give(seat);
    }
  }

  /** To be called when the node's room has been worked out anew from its attempts. */
  public void reload(KnownNode node) {
    on(node).forEach(resident -> load(node, resident, 1));
  }

  /** Those whose load no attempt holds, in no order. */
  public Collection<Resident> on(KnownNode node) {
    return loadsByNode.getOrDefault(node.name(), Map.of()).values();
  }

  Frozen freeze() {
    SortedMap<String, Resident> all = new TreeMap<>();
    // An attempt is told of once, or its two parts would undo each other.
    Map<AttemptId, Resources> rests = new HashMap<>();
    residents.forEach(
        (pod, resident) -> {
          if (resident.attempt() == null) {
            all.put(pod, resident);
          } else {
            rests.put(resident.attempt(), resident.load());
          }
        });
    if (launched != null) {
      for (ActiveAttempt attempt : cluster.attempts().all()) {
        AttemptId id = attempt.attempt().id();
        Resources load = attempt.growth().plus(rests.getOrDefault(id, Resources.NONE));
        if (!attempt.budgets().isEmpty()
            || !load.isEmpty()
            || !attempt.marks().equals(attempt.job().demand(attempt.group()).marks())) {
          all.put(
              id.toString(),
              new Resident(
                  attempt.seat().node().name(), id, load, attempt.marks(), attempt.budgets()));
        }
      }
    }
    return new Frozen(current, launched, all, budgets);
  }

  void restore(Frozen frozen) {
    setCurrent(frozen.current());
    setBudgets(frozen.budgets());
    if (frozen.launched() != null) {
      setLaunched(frozen.launched());
    }
    frozen.residents().forEach(this::put);
  }
}
