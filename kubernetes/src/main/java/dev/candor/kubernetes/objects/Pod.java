package dev.candor.kubernetes.objects;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod. */
public record Pod(Meta metadata, PodSpec spec, Status status) implements Item {
  /** The {@code schedulerName} of the pods that Candor places. */
  public static final String SCHEDULER = "candor";

  /** How it stands. */
  public record Status(
      String phase,
      String reason,
      String message,
      List<Condition> conditions,
      List<ContainerStatus> containerStatuses,
      List<ContainerStatus> initContainerStatuses,
      List<PodSpec.Claimed> resourceClaimStatuses) {}

  /** {@code resources} is what it holds, which differs from the spec during a resize. */
  public record ContainerStatus(
      String name, @Nullable State state, PodSpec.@Nullable Asked resources) {}

  /** One of them is set. */
  public record State(
      @Nullable Waiting waiting, @Nullable Object running, @Nullable Terminated terminated) {}

  /** Why a container has not started. */
  public record Waiting(String reason, String message) {}

  /** How a container ended. */
  public record Terminated(
      int exitCode, int signal, String reason, String message, @Nullable Instant finishedAt) {
    /** Of a container that it never started or cannot find, a kubelet makes up a 137. */
    public boolean isReal() {
      return !reason.equals("ContainerStatusUnknown");
    }
  }

  public boolean isBound() {
    return !spec.nodeName().isEmpty();
  }

  public boolean hasEnded() {
    return status.phase().equals("Succeeded") || status.phase().equals("Failed");
  }

  /** Whether a container runs, as far as its kubelet has said. */
  public boolean isRunning() {
    return !hasEnded() && states().anyMatch(state -> state.running() != null);
  }

  /** Whether a container has ever been started, and so may have written something. */
  public boolean hasRun() {
    return states()
        .anyMatch(
            state ->
                state.running() != null
                    || (state.terminated() != null && state.terminated().isReal()));
  }

  public Stream<State> states() {
    return status.containerStatuses().stream().flatMap(each -> Stream.ofNullable(each.state()));
  }

  /** Whether it comes with its node: a DaemonSet's, or one of the kubelet's own files. */
  public boolean isDaemon() {
    return metadata.ownerReferences().stream()
        .anyMatch(
            owner ->
                owner.controller()
                    && (owner.kind().equals("DaemonSet") || owner.kind().equals("Node")));
  }

  public boolean isBeingDeleted() {
    return metadata.deletionTimestamp() != null;
  }

  public String path() {
    return "/api/v1/namespaces/" + metadata.namespace() + "/pods/" + metadata.name();
  }
}
