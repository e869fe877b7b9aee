package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;

/** A pod, and the attempt that has given it a node. */
record Placed(TrackedPod tracked, Attempt attempt) {
  Pod pod() {
    return tracked.pod;
  }
}
