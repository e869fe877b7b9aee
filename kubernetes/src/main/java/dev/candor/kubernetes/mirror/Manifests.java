package dev.candor.kubernetes.mirror;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.inside.TaskScript;
import dev.candor.kubernetes.meaning.Requests;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The pods that Candor makes for submitted tasks. */
record Manifests(String cluster) {
  static final Map<String, String> LABELS = Map.of("app.kubernetes.io/managed-by", "candor");

  private static final String CLUSTER = "candor.dev/cluster";
  private static final String ATTEMPT = "candor.dev/attempt";
  private static final String PEERS = "CANDOR_PEERS";
  private static final String SHARED_MEMORY = "shm";
  private static final String SCRATCH = "scratch";
  private static final String SCRATCH_FOLDER = "/candor-scratch";

  /** The headless service under which the members of a gang find each other. */
  private static final String SUBDOMAIN = "candor-tasks";

  /** It follows from the attempt, so making the pod twice is harmless. */
  static String name(AttemptId id) {
    return "candor-" + id.toString().replace('.', '-');
  }

  /** The attempt that this cluster made the pod for. A copy of such a pod has another name. */
  Optional<AttemptId> attemptOf(Pod pod) {
    Map<String, String> annotations = pod.metadata().annotations();
    if (!cluster.equals(annotations.get(CLUSTER))) {
      return Optional.empty();
    }
    try {
      return Optional.of(AttemptId.parse(annotations.getOrDefault(ATTEMPT, "")))
          .filter(id -> name(id).equals(pod.metadata().name()));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  static boolean leadsGang(Launch launch) {
    return launch.id().task() == 0 && hasPeers(launch);
  }

  static boolean hasPeers(Launch launch) {
    return launch.env().containsKey(PEERS);
  }

  /** Without it, the members' names do not resolve. */
  static Object service() {
    return Map.of(
        "metadata",
        Map.of("name", SUBDOMAIN, "labels", LABELS),
        "spec",
        Map.of("clusterIP", "None", "publishNotReadyAddresses", true, "selector", LABELS));
  }

  /** {@code offered} has the names of the resources, as the node spells them. */
  Object pod(Launch launch, JobOptions options, String node, Set<String> offered) {
    Map<String, Object> spec = new HashMap<>();
    spec.put("schedulerName", Pod.SCHEDULER);
    spec.put("nodeName", node);
    spec.put("restartPolicy", "Never");
    spec.put("containers", List.of(container(launch, options, offered)));
    spec.put("automountServiceAccountToken", false);
    spec.put("enableServiceLinks", false);
    spec.put("hostname", host(launch.id(), launch.id().task()));
    spec.put("subdomain", SUBDOMAIN);
    spec.put("terminationGracePeriodSeconds", Math.ceilDiv(launch.graceMillis(), 1_000));
    // Process 1 would ignore every signal that it does not handle, and reap no orphans.
    spec.put("shareProcessNamespace", true);
    // Its size is then the pod's limit on memory, in place of 64 MiB.
    spec.put(
        "volumes",
        List.of(
            Map.of("name", SHARED_MEMORY, "emptyDir", Map.of("medium", "Memory")),
            Map.of("name", SCRATCH, "emptyDir", Map.of())));
    if (launch.onDisconnect() == OnDisconnect.PAUSE) {
      // It is not replaced while its node is silent, so deleting it would only lose its work.
      spec.put(
          "tolerations",
          List.of(
              Map.of(
                  "key",
                  "node.kubernetes.io/unreachable",
                  "operator",
                  "Exists",
                  "effect",
                  "NoExecute")));
    }
    if (launch.timeLimitMillis() != null) {
      spec.put(
          "activeDeadlineSeconds",
          Math.min(Integer.MAX_VALUE, Math.ceilDiv(launch.timeLimitMillis(), 1_000)));
    }
    Object metadata =
        Map.of(
            "name",
            name(launch.id()),
            "labels",
            LABELS,
            "annotations",
            Map.of(CLUSTER, cluster, ATTEMPT, launch.id().toString()));
    return Map.of("apiVersion", "v1", "kind", "Pod", "metadata", metadata, "spec", spec);
  }

  private static Object container(Launch launch, JobOptions options, Set<String> offered) {
    Map<String, Object> container = new HashMap<>();
    container.put("name", "task");
    container.put("image", requireNonNull(launch.image()));
    container.put(
        "command",
        (options.interactive() ? TaskScript.hold() : launch.command())
            .stream().map(Manifests::literal).toList());
    container.put(
        "env",
        variables(launch).entrySet().stream()
            .map(
                variable ->
                    Map.of("name", variable.getKey(), "value", literal(variable.getValue())))
            .toList());
    container.put("resources", resources(launch.resources(), offered));
    List<Object> mounts =
        new ArrayList<>(List.of(Map.of("name", SHARED_MEMORY, "mountPath", "/dev/shm")));
    if (options.scratch()) {
      mounts.add(Map.of("name", SCRATCH, "mountPath", SCRATCH_FOLDER));
      container.put("workingDir", SCRATCH_FOLDER);
    }
    container.put("volumeMounts", mounts);
    container.put("terminationMessagePolicy", "FallbackToLogsOnError");
    container.put(
        "lifecycle",
        Map.of(
            "preStop",
            Map.of(
                "exec", Map.of("command", TaskScript.stop(launch.warn(), launch.graceMillis())))));
    if (launch.workdir() != null) {
      container.put("workingDir", launch.workdir());
    }
    return container;
  }

  /** The members of a gang are told each other's nodes, where pods need each other's own names. */
  private static Map<String, String> variables(Launch launch) {
    Map<String, String> env = new TreeMap<>(launch.env());
    env.putAll(launch.threadVariables(Set.of()));
    if (launch.resources().get(Resources.GPU) == 0) {
      // CUDA's images say "all", and NVIDIA's runtime obeys.
      env.put("NVIDIA_VISIBLE_DEVICES", "void");
    }
    String nodes = env.get(PEERS);
    if (nodes != null) {
      List<String> addresses = List.of(nodes.split(",", -1));
      List<String> peers =
          IntStream.range(0, addresses.size())
              .mapToObj(task -> host(launch.id(), task) + "." + SUBDOMAIN)
              .toList();
      env.put(PEERS, String.join(",", peers));
      env.replace("MASTER_ADDR", addresses.getFirst(), peers.getFirst());
      env.replace("PET_MASTER_ADDR", addresses.getFirst(), peers.getFirst());
    }
    return env;
  }

  private static String host(AttemptId id, int task) {
    return "job-%s-%s-%s".formatted(id.job(), task, id.number());
  }

  /** The kubelet would expand {@code $(NAME)}, and turn {@code $$} into one. */
  private static String literal(String text) {
    return text.replace("$", "$$");
  }

  /** As on an agent, a task may use idle cores beyond its request, and nothing else. */
  private static Object resources(Resources held, Set<String> offered) {
    Map<String, String> requests = new TreeMap<>();
    held.decimals()
        .forEach((name, amount) -> requests.put(spelled(name, offered), amount.toPlainString()));
    // A whole node comes with these, which no container can ask for.
    requests
        .keySet()
        .removeIf(
            name ->
                name.equals(Constraints.PODS)
                    || Constraints.isClaimed(name)
                    || (name.equals(Requests.GPU) && !offered.contains(name)));
    Map<String, String> limits = new TreeMap<>(requests);
    limits.remove(Resources.CPU);
    return Map.of("requests", requests, "limits", limits);
  }

  /** Candor's names are in small letters, and to Kubernetes those are other resources. */
  private static String spelled(String name, Set<String> offered) {
    return name.equals(Resources.GPU)
        ? Requests.GPU
        : offered.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }
}
