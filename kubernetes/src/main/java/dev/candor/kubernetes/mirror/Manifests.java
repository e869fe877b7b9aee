package dev.candor.kubernetes.mirror;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.meaning.Requests;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Constraints;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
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

  /** {@code offered} has the names of the resources, as the node spells them. */
  Object pod(Launch launch, String node, Set<String> offered) {
    Map<String, Object> container =
        new HashMap<>(
            Map.of(
                "name", "task",
                "image", requireNonNull(launch.image()),
                "command", launch.command().stream().map(Manifests::literal).toList(),
                "env",
                    variables(launch).entrySet().stream()
                        .map(
                            variable ->
                                Map.of(
                                    "name",
                                    variable.getKey(),
                                    "value",
                                    literal(variable.getValue())))
                        .toList(),
                "resources", resources(launch.resources(), offered)));
    if (launch.workdir() != null) {
      container.put("workingDir", launch.workdir());
    }
    Map<String, Object> spec =
        new HashMap<>(
            Map.of(
                "schedulerName",
                Pod.SCHEDULER,
                "nodeName",
                node,
                "restartPolicy",
                "Never",
                "containers",
                List.of(container),
                "automountServiceAccountToken",
                false,
                "enableServiceLinks",
                false,
                "hostname",
                host(launch.id(), launch.id().task()),
                "subdomain",
                SUBDOMAIN,
                "terminationGracePeriodSeconds",
                Math.ceilDiv(launch.graceMillis(), 1_000)));
    if (launch.timeLimitMillis() != null) {
      spec.put(
          "activeDeadlineSeconds",
          Math.min(Integer.MAX_VALUE, Math.ceilDiv(launch.timeLimitMillis(), 1_000)));
    }
    return Map.of(
        "apiVersion",
        "v1",
        "kind",
        "Pod",
        "spec",
        spec,
        "metadata",
        Map.of(
            "name",
            name(launch.id()),
            "labels",
            LABELS,
            "annotations",
            Map.of(CLUSTER, cluster, ATTEMPT, launch.id().toString())));
  }

  /** The members of a gang are told each other's nodes, where pods need each other's own names. */
  private static Map<String, String> variables(Launch launch) {
    Map<String, String> env = new TreeMap<>(launch.env());
    String nodes = env.get("CANDOR_PEERS");
    if (nodes != null) {
      List<String> addresses = List.of(nodes.split(",", -1));
      List<String> peers =
          IntStream.range(0, addresses.size())
              .mapToObj(task -> host(launch.id(), task) + "." + SUBDOMAIN)
              .toList();
      env.put("CANDOR_PEERS", String.join(",", peers));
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
    requests.remove(Constraints.PODS);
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
