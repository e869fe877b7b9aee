package dev.candor.kubernetes.meaning;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.DeviceClaim;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.node.NodeSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Allocates devices to the claims of a pod that has been given a node, and gives them back. */
public final class DeviceChoice {
  /** Keeps a claim until its pods are done. Kubernetes' controller takes it off. */
  private static final String FINALIZER = "resource.kubernetes.io/delete-protection";

  private final View view;
  private final Devices devices;

  /** By the claim's uid: what the watch has told of, or what has been asked for since. */
  private final Map<String, List<Devices.Id>> held = new HashMap<>();

  private final Set<String> asked = new HashSet<>();
  private final Map<Devices.Id, Integer> holders = new HashMap<>();

  public DeviceChoice(View view, Devices devices) {
    this.view = view;
    this.devices = devices;
  }

  public void heard(DeviceClaim claim, boolean gone) {
    String uid = claim.metadata().uid();
    if (gone || claim.allocation() != null || !asked.contains(uid)) {
      asked.remove(uid);
      hold(uid, gone ? List.of() : claim.held().stream().map(Devices.Id::of).toList());
    }
  }

  /** The request to change that object was refused. */
  public void withdraw(Meta object) {
    if (asked.remove(object.uid())) {
      hold(object.uid(), List.of());
    }
  }

  private void hold(String claim, List<Devices.Id> next) {
    held.getOrDefault(claim, List.of())
        .forEach(id -> holders.computeIfPresent(id, (_, count) -> count == 1 ? null : count - 1));
    held.compute(claim, (_, _) -> next.isEmpty() ? null : next);
    next.forEach(id -> holders.merge(id, 1, Integer::sum));
  }

  public Readiness of(Pod pod, NodeSpec node) {
    DeviceNeeds needs = new DeviceNeeds(pod, view, devices);
    if (needs.block != null) {
      return new Readiness.Failed(needs.block.message());
    }
    if (!needs.rules.stream().allMatch(rule -> rule.admits(node))) {
      return new Readiness.Failed("a claim of its has been given the devices of another node");
    }
    List<DeviceClaim> unmet =
        needs.claims.stream()
            .filter(claim -> !claim.consumers().contains(pod.metadata().uid()))
            .toList();
    Map<DeviceClaim, SequencedMap<Devices.Id, String>> chosen = new LinkedHashMap<>();
    for (DeviceClaim claim : unmet) {
      if (claim.allocation() == null
          && !asked.contains(claim.metadata().uid())
          && !choose(claim, node.name(), chosen)) {
        // A pod's devices are given back a moment after its end.
        return new Readiness.Awaited(
            "free devices for its claim " + claim.metadata().key(), List.of());
      }
    }
    List<Readiness.Change> changes = new ArrayList<>();
    chosen.forEach(
        (claim, requests) -> {
          asked.add(claim.metadata().uid());
          hold(claim.metadata().uid(), List.copyOf(requests.keySet()));
          changes.add(allocate(claim, requests, node.name(), pod));
        });
    unmet.stream()
        .filter(claim -> claim.allocation() != null)
        .forEach(claim -> changes.add(share(claim, pod)));
    return unmet.isEmpty()
        ? new Readiness.Ready()
        : new Readiness.Awaited(
            "the devices of its claim " + unmet.getFirst().metadata().key(), changes);
  }

  /**
   * Adds the claim's devices, each with the name of its request. Returns whether there were enough.
   */
  private boolean choose(
      DeviceClaim claim, String node, Map<DeviceClaim, SequencedMap<Devices.Id, String>> chosen) {
    SequencedMap<Devices.Id, String> own = new LinkedHashMap<>();
    chosen.put(claim, own);
    for (DeviceClaim.Request request : claim.wanted().requests()) {
      DeviceClaim.Exact wanted = requireNonNull(request.exactly());
      List<Devices.Id> free =
          devices
              .of(wanted.deviceClassName(), node)
              .filter(
                  id ->
                      !holders.containsKey(id)
                          && chosen.values().stream().noneMatch(taken -> taken.containsKey(id)))
              .limit(wanted.count())
              .toList();
      if (free.size() < wanted.count()) {
        return false;
      }
      free.forEach(id -> own.put(id, request.name()));
    }
    return true;
  }

  /** The API server lets no allocation be replaced, so this needs no version. */
  private Readiness.Change allocate(
      DeviceClaim claim, SequencedMap<Devices.Id, String> requests, String node, Pod pod) {
    List<Map<String, String>> results =
        requests.entrySet().stream()
            .map(
                given ->
                    Map.of(
                        "request",
                        given.getValue(),
                        "driver",
                        given.getKey().driver(),
                        "pool",
                        given.getKey().pool(),
                        "device",
                        given.getKey().device()))
            .toList();
    Object onNode =
        Map.of(
            "nodeSelectorTerms",
            List.of(
                Map.of(
                    "matchFields",
                    List.of(
                        Map.of(
                            "key", "metadata.name", "operator", "In", "values", List.of(node))))));
    String uid = claim.metadata().uid();
    return new Readiness.Change(
        claim.metadata(),
        List.of(
            Map.entry(
                claim.path(),
                Map.of("metadata", Map.of("uid", uid, "finalizers", List.of(FINALIZER)))),
            Map.entry(
                claim.path() + "/status",
                Map.of(
                    "metadata",
                    Map.of("uid", uid),
                    "status",
                    Map.of(
                        "allocation",
                        Map.of(
                            "devices",
                            Map.of("results", results, "config", config(claim)),
                            "nodeSelector",
                            onNode),
                        "reservedFor",
                        List.of(consumer(pod)))))));
  }

  /** The first consumer is the one that is charged, and a plain patch would put this one first. */
  private static Readiness.Change share(DeviceClaim claim, Pod pod) {
    Object order =
        Stream.concat(claim.consumers().stream(), Stream.of(pod.metadata().uid()))
            .map(uid -> Map.of("uid", uid))
            .toList();
    return update(
        claim,
        Map.of("$setElementOrder/reservedFor", order, "reservedFor", List.of(consumer(pod))));
  }

  /** A driver reads its settings from the allocation, where the claim's override the classes'. */
  private List<Map<String, Object>> config(DeviceClaim claim) {
    List<Map<String, Object>> all = new ArrayList<>();
    for (DeviceClaim.Request request : claim.wanted().requests()) {
      view.deviceClasses.find(requireNonNull(request.exactly()).deviceClassName()).stream()
          .flatMap(kind -> kind.spec().config().stream())
          .forEach(
              entry ->
                  all.add(
                      with(
                          entry,
                          Map.of("source", "FromClass", "requests", List.of(request.name())))));
    }
    claim.wanted().config().forEach(entry -> all.add(with(entry, Map.of("source", "FromClaim"))));
    return all;
  }

  private static Map<String, Object> with(Map<String, Object> entry, Map<String, Object> more) {
    Map<String, Object> both = new TreeMap<>(entry);
    both.putAll(more);
    return both;
  }

  /** For a pod that has lost its node before it was bound. Kubernetes would wait for its end. */
  public List<Readiness.Change> release(Pod pod) {
    String uid = pod.metadata().uid();
    return new DeviceNeeds(pod, view, devices)
        .claims.stream()
            .filter(claim -> claim.consumers().contains(uid))
            .map(
                claim -> {
                  Map<String, @Nullable Object> status = new HashMap<>();
                  status.put("reservedFor", List.of(Map.of("uid", uid, "$patch", "delete")));
                  if (claim.consumers().size() == 1) {
                    status.put("allocation", null);
                  }
                  return update(claim, status);
                })
            .toList();
  }

  private static Readiness.Change update(DeviceClaim claim, Object status) {
    return new Readiness.Change(
        claim.metadata(),
        List.of(
            Map.entry(
                claim.path() + "/status",
                Map.of(
                    "metadata",
                    Map.of("resourceVersion", claim.metadata().resourceVersion()),
                    "status",
                    status))));
  }

  private static Object consumer(Pod pod) {
    return Map.of("resource", "pods", "name", pod.metadata().name(), "uid", pod.metadata().uid());
  }
}
