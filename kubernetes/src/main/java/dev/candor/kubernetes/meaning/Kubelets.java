package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a kubelet's words on a pod mean. It has no other way to say these things. */
public final class Kubelets {
  /** A container that its kubelet cannot start, and would go on trying for ever. */
  public record Trouble(Stop stop, boolean isHopeless) {}

  private static final String EVICTED = "Evicted";
  private static final String REJECTED = "Pod was rejected";

  /** Other reasons say that the pod was let in. */
  private static final Set<String> AFTER_ADMISSION =
      Set.of("", "DeadlineExceeded", "NodeLost", "Terminated", "Shutdown", "Preempting");

  private static final Set<String> PULLING =
      Set.of("ErrImagePull", "ImagePullBackOff", "RegistryUnavailable", "ImageInspectError");
  private static final Set<String> MAKING =
      Set.of(
          "InvalidImageName",
          "ErrImageNeverPull",
          "CreateContainerConfigError",
          "CreateContainerError");
  private static final Pattern NO_SUCH_IMAGE =
      Pattern.compile("code = NotFound|: not found|manifest unknown|repository does not exist");
  private static final Pattern BUSY_RUNTIME =
      Pattern.compile("is reserved for|deadline exceeded|timed out|no space left");

  private static final String AMOUNT = "(\\d[\\w.]*?)[.,](?: |$)";
  private static final Pattern SHORTAGE =
      Pattern.compile(
          "low on resource: (memory|ephemeral-storage)\\. Threshold quantity: " + AMOUNT);
  private static final Pattern USE =
      Pattern.compile("was using " + AMOUNT + "request is " + AMOUNT);

  private Kubelets() {}

  /** Whether the pod was turned away before anything of it ran. */
  public static boolean hasRefused(Pod pod) {
    Pod.Status status = pod.status();
    return status.phase().equals("Failed")
        && !pod.hasRun()
        && (status.reason().equals(EVICTED)
            ? status.message().startsWith(REJECTED)
            : !AFTER_ADMISSION.contains(status.reason()));
  }

  /** Why the kubelet that refused this pod would refuse the next too, if it would. */
  public static Optional<String> refusesAll(Pod pod) {
    return Optional.of(pod.status())
        .filter(
            status ->
                hasRefused(pod)
                    && Set.of(EVICTED, "NodeShutdown", "UnexpectedAdmissionError")
                        .contains(status.reason()))
        .map(
            status ->
                "its kubelet has just refused a pod"
                    + Endings.detail(status.message().replaceFirst("^" + REJECTED + ": ", "")));
  }

  /**
   * The end of a pod that was evicted through its own fault: it passed its own limit, or took more
   * beyond its request than the node keeps in reserve. A node that is short for another cause
   * evicts the modest too.
   */
  static @Nullable Termination excess(Pod pod) {
    String message = pod.status().message();
    if (!pod.status().reason().equals(EVICTED) || hasRefused(pod)) {
      return null;
    }
    if (message.contains("exceeds the") || message.contains("exceeded its")) {
      return Termination.OUT_OF_DISK;
    }
    Matcher shortage = SHORTAGE.matcher(message);
    if (!shortage.find()) {
      return null;
    }
    try {
      long beyond =
          USE.matcher(message)
              .results()
              .mapToLong(use -> Requests.amount(use.group(1), 1) - Requests.amount(use.group(2), 1))
              .sum();
      if (beyond <= Requests.amount(shortage.group(2), 1)) {
        return null;
      }
    } catch (IllegalArgumentException _) {
      return null;
    }
    return shortage.group(1).equals("memory") ? Termination.OUT_OF_MEMORY : Termination.OUT_OF_DISK;
  }

  /** By the pod's events. Once an image is being pulled, the sandbox has been made. */
  public static Optional<Stop> lacksSandbox(Pod pod, JsonNode events) {
    Map<String, String> byReason = new HashMap<>();
    events.forEach(
        event ->
            byReason.put(event.path("reason").asString(""), event.path("message").asString("")));
    return Optional.ofNullable(byReason.get("FailedCreatePodSandBox"))
        .filter(_ -> !byReason.containsKey("Pulling") && !byReason.containsKey("Pulled"))
        .map(
            message ->
                Endings.stop(
                    Termination.LAUNCH_FAILED, pod, "cannot start" + Endings.detail(message)));
  }

  public static Optional<Trouble> trouble(Pod pod) {
    return pod.states()
        .flatMap(state -> Stream.ofNullable(state.waiting()))
        .filter(waiting -> PULLING.contains(waiting.reason()) || MAKING.contains(waiting.reason()))
        .findFirst()
        .map(
            waiting ->
                new Trouble(
                    Endings.stop(
                        Termination.LAUNCH_FAILED,
                        pod,
                        "cannot start"
                            + Endings.detail(waiting.reason() + ", " + waiting.message())),
                    PULLING.contains(waiting.reason())
                        ? NO_SUCH_IMAGE.matcher(waiting.message()).find()
                        : !BUSY_RUNTIME.matcher(waiting.message()).find()));
  }
}
