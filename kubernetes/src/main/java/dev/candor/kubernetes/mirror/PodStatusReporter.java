package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.objects.Condition;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.explain.TaskReasons;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedSet;
import java.util.Set;

/** Tells pods why they wait and how they ended, for {@code kubectl describe} to show. */
final class PodStatusReporter {
  private static final Duration INTERVAL = Duration.ofMillis(250);

  /** Bounds the time that one review takes from deciding. */
  private static final int MOST_LOOKS = 1_000;

  private static final int LONGEST_MESSAGE = 1_000;
  private static final String SCHEDULED = "PodScheduled";

  private final MirrorContext context;
  private final Set<TrackedPod> waiting = new LinkedHashSet<>();
  private final SequencedSet<TrackedPod> unreviewed = new LinkedHashSet<>();
  private boolean stale;
  private long nextReview;

  PodStatusReporter(MirrorContext context) {
    this.context = context;
  }

  /** To be called after any change to the pod or its task. */
  void changed(TrackedPod tracked) {
    if (!tracked.waits()) {
      waiting.remove(tracked);
      unreviewed.remove(tracked);
    } else if (waiting.add(tracked)) {
      unreviewed.addFirst(tracked);
    } else {
      unreviewed.add(tracked);
    }
  }

  /** Any pod's reason may have changed. */
  void reconsider() {
    stale = true;
  }

  OptionalLong nextReview() {
    return context.current && (!unreviewed.isEmpty() || (stale && !waiting.isEmpty()))
        ? OptionalLong.of(nextReview)
        : OptionalLong.empty();
  }

  /**
   * Right after a pass. What does not fit in the rate is looked at again later, so no reason is
   * written that is long out of date.
   */
  void review() {
    if (nextReview().isEmpty()
        || (context.now < nextReview && nextReview - context.now <= INTERVAL.toMillis())) {
      return;
    }
    nextReview = context.now + INTERVAL.toMillis();
    if (unreviewed.isEmpty()) {
      stale = false;
      unreviewed.addAll(waiting);
    }
    TaskReasons reasons = context.pods().reasons();
    int writes = context.clients.statusWrites.roomForConditions();
    for (int looks = 0; looks < MOST_LOOKS && writes > 0 && !unreviewed.isEmpty(); looks++) {
      writes -= review(unreviewed.removeFirst(), reasons) ? 1 : 0;
    }
  }

  /** Returns whether there was news. */
  private boolean review(TrackedPod tracked, TaskReasons reasons) {
    String told =
        Objects.requireNonNullElseGet(
            tracked.told, () -> condition(tracked.pod).map(Condition::message).orElse(""));
    TrackedPod.Task task = tracked.task;
    if (task == null) {
      return tell(tracked, told, "SchedulingSkipped", "rejected: " + tracked.rejection);
    }
    Wait wait = reasons.of(task.job(), task.number()).orElse(null);
    if (wait == null) {
      return false;
    }
    String code = wait.reason().code() + ": ";
    // Numbers that move by themselves are not worth a write.
    if (!wait.reason().has(WaitReason.Trait.STEADY_MESSAGE)
        && told.startsWith(code)
        && Objects.equals(wait.forJob(), tracked.toldForJob)) {
      return false;
    }
    tracked.toldForJob = wait.forJob();
    // Autoscalers act on the word "Unschedulable".
    String reason =
        wait.reason() == WaitReason.GATED
            ? "SchedulingGated"
            : wait.reason().has(WaitReason.Trait.MORE_NODES_HELP)
                ? "Unschedulable"
                : "SchedulingSkipped";
    return tell(tracked, told, reason, code + wait.message() + " (candor why " + task.job() + ")");
  }

  private static Optional<Condition> condition(Pod pod) {
    return Condition.find(pod.status().conditions(), SCHEDULED);
  }

  private boolean tell(TrackedPod tracked, String told, String reason, String whole) {
    String message = cut(whole);
    if (message.equals(told)) {
      return false;
    }
    tracked.told = message;
    Pod pod = tracked.pod;
    Map<String, String> condition =
        new HashMap<>(
            Map.of("type", SCHEDULED, "status", "False", "reason", reason, "message", message));
    if (condition(pod).isEmpty()) {
      condition.put("lastTransitionTime", context.timestamp());
    }
    // With the version, it cannot land on a pod that has been bound meanwhile.
    Object patch =
        Map.of(
            "metadata",
            Map.of("resourceVersion", pod.metadata().resourceVersion()),
            "status",
            Map.of("conditions", List.of(condition)));
    Runnable event = event(pod, "Warning", "FailedScheduling", message);
    Runnable write =
        context.errand(
            api -> {
              Answer answer = api.patch(pod.path() + "/status", patch);
              if (answer.succeeded()) {
                context.clients.statusWrites.event(event);
              }
              return answer;
            },
            answer -> {
              warnOf(answer);
              tracked.told = null;
              changed(tracked);
            });
    context.onceCommitted(() -> context.clients.statusWrites.condition(write));
    return true;
  }

  /** In a burst these are left out, since the pod itself shows its node. */
  void bound(Pod pod, AttemptId attempt) {
    if (!context.clients.statusWrites.isBehind() && context.clients.calls.getQueue().isEmpty()) {
      announce(
          pod,
          "Normal",
          "Scheduled",
          "placed on %s as task %s of job %s"
              .formatted(pod.spec().nodeName(), attempt.task(), attempt.job()));
    }
  }

  void preparing(Placed placed, String awaited) {
    announce(
        placed.pod(),
        "Normal",
        "Preparing",
        "has room on %s, and waits for %s".formatted(placed.attempt().node(), awaited));
  }

  void ended(Pod pod, Event.AttemptEnded ended) {
    Termination termination = ended.outcome().termination();
    Receipt receipt = ended.receipt();
    announce(
        pod,
        termination == Termination.SUCCEEDED ? "Normal" : "Warning",
        receipt == null ? "Ended" : "Preempted",
        termination.code()
            + ": "
            + ended.outcome().message()
            + (receipt == null
                ? ""
                : "; under rule %s, after %s, it lost %s"
                    .formatted(
                        receipt.beneficiary().rule().code(),
                        Durations.format(receipt.ranMillis()),
                        receipt.lost())));
  }

  private void announce(Pod pod, String type, String reason, String message) {
    Runnable event = event(pod, type, reason, cut(message));
    context.onceCommitted(() -> context.clients.statusWrites.event(event));
  }

  private Runnable event(Pod pod, String type, String reason, String message) {
    String namespace = pod.metadata().namespace();
    String time = context.timestamp();
    Object event =
        Map.of(
            "metadata",
            Map.of("generateName", "candor-"),
            "involvedObject",
            Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "namespace",
                namespace,
                "name",
                pod.metadata().name(),
                "uid",
                pod.metadata().uid()),
            "type",
            type,
            "reason",
            reason,
            "message",
            message,
            "source",
            Map.of("component", Pod.SCHEDULER),
            "firstTimestamp",
            time,
            "lastTimestamp",
            time,
            "count",
            1);
    return context.errand(
        api -> api.post("/api/v1/namespaces/" + namespace + "/events", event), this::warnOf);
  }

  /** A namespace that is being deleted takes no events, which is no trouble. */
  private void warnOf(Answer answer) {
    if (answer.isFinal()
        && answer.status() != Answer.NOT_FOUND
        && !answer.message().contains("is being terminated")) {
      context.warn("announce", "pods cannot be told their reasons: " + answer.message());
    }
  }

  private static String cut(String message) {
    return Words.clip(message, LONGEST_MESSAGE, "...");
  }
}
