package dev.candor.kubernetes.objects;

import java.time.Instant;
import java.util.List;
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
      List<ContainerStatus> initContainerStatuses) {}

  /** {@code resources} is what it holds, which differs from the spec during a resize. */
  public record ContainerStatus(
      String name, @Nullable State state, PodSpec.@Nullable Asked resources) {}

  /** Neither is set while it runs. */
  public record State(@Nullable Waiting waiting, @Nullable Terminated terminated) {}

  /** Why a container has not started. */
  public record Waiting(String reason, String message) {}

  /** How a container ended. */
  public record Terminated(
      int exitCode, int signal, String reason, String message, @Nullable Instant finishedAt) {}

  public boolean isBound() {
    return !spec.nodeName().isEmpty();
  }

  public boolean hasEnded() {
    return status.phase().equals("Succeeded") || status.phase().equals("Failed");
  }

  public boolean isBeingDeleted() {
    return metadata.deletionTimestamp() != null;
  }

  public String path() {
    return "/api/v1/namespaces/" + metadata.namespace() + "/pods/" + metadata.name();
  }
}
