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
import java.util.EnumSet;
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
final class Herald {
  private static final Duration INTERVAL = Duration.ofMillis(250);

  /** Bounds the time that one review takes from deciding. */
  private static final int MOST_LOOKS = 1_000;

  private static final int LONGEST_MESSAGE = 1_000;
  private static final String SCHEDULED = "PodScheduled";

  /** Their messages hold no numbers that move by themselves, so any other wording is a change. */
  private static final Set<WaitReason> WORDED =
      EnumSet.of(
          WaitReason.HELD,
          WaitReason.GANG_INCOMPLETE,
          WaitReason.GATED,
          WaitReason.UNSUPPORTED,
          WaitReason.VOLUMES,
          WaitReason.NO_MATCHING_NODE,
          WaitReason.NODES_UNAVAILABLE);

  /** More nodes would help with these, and autoscalers act on the word that they are given. */
  private static final Set<WaitReason> UNSCHEDULABLE =
      EnumSet.of(
          WaitReason.NO_MATCHING_NODE,
          WaitReason.NODES_UNAVAILABLE,
          WaitReason.CONSTRAINTS,
          WaitReason.RESERVED,
          WaitReason.FRAGMENTATION,
          WaitReason.RESOURCES);

  private final Term term;
  private final Set<Tracked> waiting = new LinkedHashSet<>();
  private final SequencedSet<Tracked> unreviewed = new LinkedHashSet<>();
  private boolean stale;
  private long nextReview;

  Herald(Term term) {
    this.term = term;
  }

  /** To be called after any change to the pod or its task. */
  void changed(Tracked tracked) {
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
    return term.current && (!unreviewed.isEmpty() || (stale && !waiting.isEmpty()))
        ? OptionalLong.of(nextReview)
        : OptionalLong.empty();
  }

  /**
   * Right after a pass. What does not fit in the rate is looked at again later, so no reason is
   * written that is long out of date.
   */
  void review() {
    if (nextReview().isEmpty()
        || (term.now < nextReview && nextReview - term.now <= INTERVAL.toMillis())) {
      return;
    }
    nextReview = term.now + INTERVAL.toMillis();
    if (unreviewed.isEmpty()) {
      stale = false;
      unreviewed.addAll(waiting);
    }
    TaskReasons reasons = term.pods().reasons();
    int writes = term.outside.announcer.roomForConditions();
    for (int looks = 0; looks < MOST_LOOKS && writes > 0 && !unreviewed.isEmpty(); looks++) {
      writes -= review(unreviewed.removeFirst(), reasons) ? 1 : 0;
    }
  }

  /** Returns whether there was news. */
  private boolean review(Tracked tracked, TaskReasons reasons) {
    String told =
        Objects.requireNonNullElseGet(
            tracked.told, () -> condition(tracked.pod).map(Condition::message).orElse(""));
    Tracked.Task task = tracked.task;
    if (task == null) {
      return tell(tracked, told, "SchedulingSkipped", "rejected: " + tracked.rejection);
    }
    Wait wait = reasons.of(task.job(), task.number()).orElse(null);
    if (wait == null) {
      return false;
    }
    String code = wait.reason().code() + ": ";
    if (!WORDED.contains(wait.reason())
        && told.startsWith(code)
        && (wait.forJob() == null || told.contains("job " + wait.forJob() + " "))) {
      return false;
    }
    String reason =
        wait.reason() == WaitReason.GATED
            ? "SchedulingGated"
            : UNSCHEDULABLE.contains(wait.reason()) ? "Unschedulable" : "SchedulingSkipped";
    return tell(tracked, told, reason, code + wait.message() + " (candor why " + task.job() + ")");
  }

  private static Optional<Condition> condition(Pod pod) {
    return Condition.find(pod.status().conditions(), SCHEDULED);
  }

  private boolean tell(Tracked tracked, String told, String reason, String whole) {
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
      condition.put("lastTransitionTime", term.timestamp());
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
        term.errand(
            api -> {
              Answer answer = api.patch(pod.path() + "/status", patch);
              if (answer.succeeded()) {
                term.outside.announcer.event(event);
              }
              return answer;
            },
            answer -> {
              warnOf(answer);
              tracked.told = null;
              changed(tracked);
            });
    term.onceCommitted(() -> term.outside.announcer.condition(write));
    return true;
  }

  /** In a burst these are left out, since the pod itself shows its node. */
  void bound(Pod pod, AttemptId attempt) {
    if (!term.outside.announcer.isBehind() && term.outside.calls.getQueue().isEmpty()) {
      announce(
          pod,
          "Normal",
          "Scheduled",
          "placed on %s as task %s of job %s"
              .formatted(pod.spec().nodeName(), attempt.task(), attempt.job()));
    }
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
    term.onceCommitted(() -> term.outside.announcer.event(event));
  }

  private Runnable event(Pod pod, String type, String reason, String message) {
    String namespace = pod.metadata().namespace();
    String time = term.timestamp();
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
    return term.errand(
        api -> api.post("/api/v1/namespaces/" + namespace + "/events", event), this::warnOf);
  }

  /** A namespace that is being deleted takes no events, which is no trouble. */
  private void warnOf(Answer answer) {
    if (answer.isFinal()
        && answer.status() != Answer.NOT_FOUND
        && !answer.message().contains("is being terminated")) {
      term.warn("announce", "pods cannot be told their reasons: " + answer.message());
    }
  }

  private static String cut(String message) {
    return Words.clip(message, LONGEST_MESSAGE, "...");
  }
}
