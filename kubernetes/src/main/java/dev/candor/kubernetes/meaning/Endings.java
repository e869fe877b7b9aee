package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Condition;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The true cause of a pod's end. The first cause wins, as on an agent. */
public final class Endings {
  /** The annotation of a pod whose deadline Candor has cut, which stops it and keeps its log. */
  public static final String HALTED = "candor.dev/halted";

  private static final String DEADLINE = "DeadlineExceeded";
  private static final Set<String> NEVER_STARTED = Set.of("StartError", "ContainerCannotRun");
  private static final Set<String> NODE_GOING =
      Set.of("Terminated", "Shutdown", "NodeShutdown", "Preempting");
  private static final String EVICTION = "EvictionByEvictionAPI";

  private static final int LONGEST_DETAIL = 300;

  private Endings() {}

  /**
   * Of a pod that has ended or is gone.
   *
   * @param stop what was on record before this was seen
   * @param nodeLost whether its node is unreachable or gone
   */
  public static Outcome of(Pod pod, @Nullable Stop stop, boolean nodeLost) {
    Optional<Pod.ContainerStatus> culprit = culprit(pod);
    Pod.Terminated exit = culprit.flatMap(Endings::terminated).orElse(null);
    Stop cause =
        endedItself(pod) && (stop == null || !wasHalted(pod))
            ? own(pod, culprit.map(Pod.ContainerStatus::name).orElse(""), exit, nodeLost)
            : Objects.requireNonNullElseGet(stop, () -> outside(pod, nodeLost));
    boolean signaled = exit != null && exit.signal() != 0;
    return new Outcome(
        cause.termination(),
        exit == null || signaled ? null : exit.exitCode(),
        exit != null && signaled ? exit.signal() : null,
        cause.message(),
        Usage.UNMEASURED,
        lastOutput(pod, cause, exit),
        cause.termination() == Termination.LAUNCH_FAILED && Kubelets.hasRefused(pod)
            ? Missing.ADMISSION
            : null);
  }

  private static boolean wasHalted(Pod pod) {
    return pod.status().reason().equals(DEADLINE)
        && pod.metadata().annotations().containsKey(HALTED);
  }

  /**
   * Under FallbackToLogsOnError, a kubelet gives the end of a failed container's log as its
   * message.
   */
  private static @Nullable String lastOutput(Pod pod, Stop cause, Pod.@Nullable Terminated exit) {
    boolean isLog =
        pod.spec().containers().stream()
            .allMatch(each -> each.terminationMessagePolicy().equals("FallbackToLogsOnError"));
    return isLog
            && exit != null
            && !exit.message().isEmpty()
            && cause.termination().spendsRetry()
            && cause.termination() != Termination.LAUNCH_FAILED
        ? exit.message()
        : null;
  }

  /**
   * When its last container ended, rounded up from the whole seconds that Kubernetes gives. Empty
   * if the end of one is not known, since that of another may be long past.
   */
  public static Optional<Instant> finishedAt(Pod pod) {
    List<Pod.ContainerStatus> main = pod.status().containerStatuses();
    if (!pod.hasEnded()
        || (failedInits(pod).findAny().isEmpty()
            && (main.isEmpty()
                || main.stream().anyMatch(status -> terminated(status).isEmpty())))) {
      return Optional.empty();
    }
    return Stream.concat(
            pod.status().containerStatuses().stream(),
            pod.status().initContainerStatuses().stream())
        .flatMap(status -> terminated(status).map(Pod.Terminated::finishedAt).stream())
        .max(Comparator.naturalOrder())
        .map(second -> second.plusSeconds(1));
  }

  /**
   * One that is first seen both ended and deleted did if it ended before the deletion was asked
   * for. The kubelet's own last delete moves that moment, but not the one of an eviction.
   */
  private static boolean endedItself(Pod pod) {
    return pod.hasEnded()
        && pod.metadata()
            .deletedAt()
            .map(deleted -> eviction(pod).map(Condition::lastTransitionTime).orElse(deleted))
            .map(
                asked ->
                    !wouldRestart(pod)
                        && finishedAt(pod).filter(end -> !end.isAfter(asked)).isPresent())
            .orElse(true);
  }

  /** A pod that is deleted while it waits to restart a container ends with that one's last exit. */
  private static boolean wouldRestart(Pod pod) {
    String policy = pod.spec().restartPolicy();
    return pod.status().reason().isEmpty()
        && (policy.equals("Always")
            || (policy.equals("OnFailure") && pod.status().phase().equals("Failed")));
  }

  private static Optional<Condition> eviction(Pod pod) {
    return disruptionTarget(pod).filter(condition -> condition.reason().equals(EVICTION));
  }

  private static Optional<Condition> disruptionTarget(Pod pod) {
    return Condition.find(pod.status().conditions(), "DisruptionTarget")
        .filter(condition -> condition.status().equals("True"));
  }

  /** Why someone other than Candor is taking the pod away. */
  public static Stop outside(Pod pod, boolean nodeLost) {
    return disruption(pod, nodeLost)
        .orElseGet(
            () ->
                nodeLost
                    ? stop(Termination.NODE_LOST, pod, "was deleted with its node")
                    : stop(Termination.REMOVED, pod, "was deleted by someone else"));
  }

  private static Optional<Stop> disruption(Pod pod, boolean nodeLost) {
    return disruptionTarget(pod)
        .map(
            condition ->
                switch (condition.reason()) {
                  case EVICTION ->
                      stop(Termination.DRAINED, pod, "was evicted by someone else, as in a drain");
                  case "DeletionByPodGC" ->
                      stop(Termination.NODE_LOST, pod, "was deleted with its node");
                  case "DeletionByTaintManager" ->
                      stop(
                          nodeLost ? Termination.NODE_LOST : Termination.DRAINED,
                          pod,
                          "was deleted for a NoExecute taint of its node");
                  case "TerminationByKubelet" ->
                      stop(
                          Termination.DRAINED,
                          pod,
                          "was stopped by its kubelet" + detail(condition.message()));
                  default ->
                      stop(
                          Termination.REMOVED,
                          pod,
                          "was deleted by someone else" + detail(condition.message()));
                });
  }

  private static Stop own(
      Pod pod, String container, Pod.@Nullable Terminated exit, boolean nodeLost) {
    String reason = pod.status().reason();
    String said = detail(pod.status().message());
    if (reason.equals(DEADLINE)) {
      return stop(Termination.TIMED_OUT, pod, "passed its activeDeadlineSeconds");
    }
    if (exit != null && exit.reason().equals("OOMKilled")) {
      return stop(
          Termination.OUT_OF_MEMORY,
          pod,
          "had its container " + container + " killed for lack of memory");
    }
    if (pod.status().phase().equals("Succeeded")) {
      return stop(Termination.SUCCEEDED, pod, "succeeded");
    }
    if (reason.equals("NodeLost")) {
      return stop(Termination.NODE_LOST, pod, "was lost with its node");
    }
    if (exit != null && exit.exitCode() == 255 && exit.reason().equals("Unknown")) {
      return stop(Termination.NODE_LOST, pod, "was lost when its node or its runtime restarted");
    }
    Termination excess = Kubelets.excess(pod);
    if (excess != null) {
      return stop(excess, pod, "was stopped by its kubelet for what it took" + said);
    }
    if (Kubelets.hasRefused(pod)) {
      return stop(
          Termination.LAUNCH_FAILED,
          pod,
          "was refused by its kubelet" + detail(reason + ", " + pod.status().message()));
    }
    if (NODE_GOING.contains(reason)
        || (reason.equals("Evicted") && pod.status().message().startsWith("The node"))) {
      return stop(Termination.DRAINED, pod, "was stopped by its kubelet" + said);
    }
    return disruption(pod, nodeLost)
        .filter(_ -> eviction(pod).isEmpty())
        .orElseGet(() -> failure(pod, container, exit));
  }

  private static Stop failure(Pod pod, String container, Pod.@Nullable Terminated exit) {
    String message = pod.status().message();
    if (exit == null
        || pod.status().reason().equals("Evicted")
        || (exit.exitCode() == 0 && exit.signal() == 0)) {
      return stop(Termination.FAILED, pod, "failed" + detail(message));
    }
    if (NEVER_STARTED.contains(exit.reason())) {
      return stop(
          Termination.LAUNCH_FAILED,
          pod,
          "could not start its container " + container + detail(exit.message()));
    }
    return exit.signal() != 0
        ? stop(
            Termination.SIGNALED,
            pod,
            "had its container %s ended by signal %s".formatted(container, exit.signal()))
        : stop(
            Termination.FAILED,
            pod,
            "had its container %s exit with %s".formatted(container, exit.exitCode()));
  }

  /** The container whose end says most. */
  private static Optional<Pod.ContainerStatus> culprit(Pod pod) {
    return Stream.concat(pod.status().containerStatuses().stream(), failedInits(pod))
        .filter(status -> terminated(status).isPresent())
        .min(Comparator.comparingInt(status -> rank(terminated(status).orElseThrow())));
  }

  /** A sidecar is killed once the others are done, so its end says nothing. */
  private static Stream<Pod.ContainerStatus> failedInits(Pod pod) {
    Set<String> sidecars =
        pod.spec().initContainers().stream()
            .filter(PodSpec.Container::isSidecar)
            .map(PodSpec.Container::name)
            .collect(Collectors.toSet());
    return pod.status().initContainerStatuses().stream()
        .filter(status -> !sidecars.contains(status.name()))
        .filter(status -> terminated(status).filter(exit -> exit.exitCode() != 0).isPresent());
  }

  private static int rank(Pod.Terminated exit) {
    if (exit.reason().equals("OOMKilled")) {
      return 0;
    }
    return exit.exitCode() != 0 ? 1 : 2;
  }

  private static Optional<Pod.Terminated> terminated(Pod.ContainerStatus status) {
    return Optional.ofNullable(status.state())
        .map(Pod.State::terminated)
        .filter(Pod.Terminated::isReal);
  }

  static String detail(String text) {
    return text.isBlank()
        ? ""
        : ": " + Words.printable(Words.clip(text, LONGEST_DETAIL, "...").strip());
  }

  static Stop stop(Termination termination, Pod pod, String what) {
    return new Stop(termination, "pod " + pod.metadata().key() + " " + what, null);
  }
}
