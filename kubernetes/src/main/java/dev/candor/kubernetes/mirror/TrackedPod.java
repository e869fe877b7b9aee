package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Relations;
import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod, and what it is to the scheduler. */
final class TrackedPod {
  /** The task of an open job that stands for a pod. */
  record Task(long job, int number) {}

  private static final int MOST_FAILED_NODES = 32;

  final String firstVersion;
  Pod pod;
  boolean gone;
  Relations relations = Relations.NONE;
  @Nullable Task task;
  @Nullable AttemptId attempt;

  /** Whether Candor made it, for a submitted task. */
  boolean launched;

  /** Whether it is to go, though no attempt of it has been told to stop. */
  boolean doomed;

  /** Whether it is to be deleted, now that it has ended. */
  boolean discarded;

  /** The latest nodes for which its claims could not be met. */
  List<String> failedOn = List.of();

  /** When its kubelet first failed to start it. */
  @Nullable Long troubledSince;

  /** Why it could not become a task. */
  @Nullable String rejection;

  /** Until when preemption leaves it alone, because an eviction was refused. */
  long sparedUntil;

  /** The message that its condition has, or is about to have. */
  @Nullable String told;

  /** The job for which it was told that room is kept. */
  @Nullable Long toldForJob;

  TrackedPod(Pod pod) {
    this.pod = pod;
    this.firstVersion = pod.metadata().resourceVersion();
  }

  /** One that is known only from a task's row, since it has gone meanwhile. */
  static TrackedPod missing(String reference) {
    String[] parts = reference.split("/", 3);
    TrackedPod tracked =
        new TrackedPod(
            KubeJson.MAPPER.convertValue(
                Map.of(
                    "metadata",
                    Map.of("namespace", parts[0], "name", parts[1], "uid", parts[2]),
                    "spec",
                    Map.of(),
                    "status",
                    Map.of()),
                Pod.class));
    tracked.gone = true;
    return tracked;
  }

  void noteFailureOn(String node) {
    // One that fails again shows that all have been tried, so the round begins anew.
    failedOn =
        Stream.concat(Stream.of(node), failedOn.contains(node) ? Stream.empty() : failedOn.stream())
            .limit(MOST_FAILED_NODES)
            .toList();
  }

  /** How a task's row names it. */
  String reference() {
    return pod.metadata().key() + "/" + uid();
  }

  String uid() {
    return pod.metadata().uid();
  }

  /** Whether it holds no room and never will. */
  boolean isOver() {
    return gone || pod.hasEnded();
  }

  /** Whether someone else made it for Candor to place. */
  boolean isOurs() {
    return !launched && pod.spec().schedulerName().equals(Pod.SCHEDULER);
  }

  boolean waits() {
    return !isOver()
        && !doomed
        && !pod.isBound()
        && attempt == null
        && (task != null || rejection != null);
  }
}
