package dev.candor.kubernetes.mirror;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.inside.Exec;
import dev.candor.kubernetes.inside.TaskScript;
import dev.candor.kubernetes.meaning.Endings;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stops pods. Those of others go through the Eviction API, so that no disruption budget is ever
 * broken. An eviction deletes the log, so a submitted task that has run is halted where it is.
 */
record Evictor(MirrorContext context, Consumer<TrackedPod> changed, Deadlines deadlines) {
  private static final String RECEIPT = "candor.dev/receipt";
  private static final String PREEMPTED = "candor.dev/Preempted";
  private static final Duration PAUSE = Duration.ofSeconds(3);
  private static final Duration SPARED_FOR = Duration.ofSeconds(30);

  /** The stops for which a task has nothing to save. */
  private static final Set<Termination> UNWARNED =
      Set.of(
          Termination.CANCELLED,
          Termination.REQUEUED,
          Termination.GANG_MEMBER_FAILED,
          Termination.NODE_LOST);

  /** For a pod that no attempt stands for. */
  void doom(TrackedPod tracked) {
    if (!tracked.doomed) {
      tracked.doomed = true;
      evict(tracked);
    }
  }

  /** For a pod of Candor's own making that has ended. */
  void discard(TrackedPod tracked) {
    if (!tracked.discarded) {
      tracked.discarded = true;
      evict(tracked);
    }
  }

  /** Goes on until the pod is going, or the order to stop it has been taken back. */
  void evict(TrackedPod tracked) {
    Optional<LiveState.LiveAttempt> live = context.live(tracked);
    Stop stop = live.map(LiveState.LiveAttempt::stop).orElse(null);
    Pod pod = tracked.pod;
    if (tracked.gone
        || pod.isBeingDeleted()
        || (pod.hasEnded() && !tracked.discarded)
        || (stop == null && !tracked.doomed && !tracked.discarded)) {
      return;
    }
    Map<String, Object> options =
        new HashMap<>(Map.of("preconditions", Map.of("uid", tracked.uid())));
    live.flatMap(its -> context.pods().job(its.attempt().id().job()))
        .map(job -> job.spec().options().grace().toSeconds())
        .filter(
            longest ->
                longest
                    < Objects.requireNonNullElse(pod.spec().terminationGracePeriodSeconds(), 0L))
        .ifPresent(longest -> options.put("gracePeriodSeconds", Math.max(1, longest)));
    Object receipt =
        stop == null || stop.beneficiary() == null
            ? null
            : receipt(tracked, live.orElseThrow().attempt(), stop);
    Function<Api, Answer> halt =
        tracked.launched && pod.isRunning() ? halt(pod, live.orElse(null)) : null;
    Function<Api, Answer> request =
        api -> {
          // The receipt goes first, since a pod may be gone a moment after its eviction. The store
          // has it whatever comes of this.
          if (receipt != null) {
            var _ = api.patch(pod.path() + "/status", receipt);
          }
          return halt != null
              ? halt.apply(api)
              : api.post(
                  pod.path() + "/eviction",
                  Map.of(
                      "apiVersion",
                      "policy/v1",
                      "kind",
                      "Eviction",
                      "metadata",
                      Map.of("name", pod.metadata().name()),
                      "deleteOptions",
                      options));
        };
    Consumer<Answer> onFailure = answer -> failed(tracked, receipt != null, answer);
    if (halt == null) {
      context.call(request, onFailure);
    } else {
      context.callAside(request, onFailure);
    }
  }

  /** A kubelet stops a pod whose deadline has passed, with its hook and its grace. */
  private Function<Api, Answer> halt(Pod pod, LiveState.@Nullable LiveAttempt live) {
    Optional<AttemptId> id = Optional.ofNullable(live).map(its -> its.attempt().id());
    if (pod.metadata().annotations().containsKey(Endings.HALTED)
        || id.map(context.pods()::deadline)
            .filter(limit -> limit.orElse(Long.MAX_VALUE) <= context.now)
            .isPresent()) {
      return _ -> Answer.DONE;
    }
    Stop stop = live == null ? null : live.stop();
    boolean hushed =
        stop != null
            && UNWARNED.contains(stop.termination())
            && id.flatMap(its -> context.pods().job(its.job()))
                .map(job -> job.spec().options().warn())
                .isPresent();
    return api -> {
      if (hushed) {
        var _ = new Exec(api, pod).run(TaskScript.hush());
      }
      return api.patch(
          pod.path(),
          Map.of(
              "metadata",
              Map.of("uid", pod.metadata().uid(), "annotations", Map.of(Endings.HALTED, "true")),
              "spec",
              Map.of("activeDeadlineSeconds", 1)));
    };
  }

  private void failed(TrackedPod tracked, boolean preempting, Answer answer) {
    boolean refused =
        answer.status() == Answer.TOO_MANY
            || (answer.isFinal() && answer.status() != Answer.NOT_FOUND);
    // A failing webhook gives a 500, and so does a pod under two budgets.
    if ((refused && answer.status() != Answer.TOO_MANY) || answer.status() / 100 == 5) {
      context.warn(
          "evict",
          "pod %s could not be evicted: %s"
              .formatted(tracked.pod.metadata().key(), answer.message()));
    }
    AttemptId attempt = tracked.attempt;
    if (refused && preempting && attempt != null && !tracked.pod.isBeingDeleted()) {
      tracked.sparedUntil = context.now + SPARED_FOR.toMillis();
      context.pods().spare(attempt);
      // The deadline may have passed while the pod was being evicted.
      deadlines.watch(tracked, attempt);
      changed.accept(tracked);
      context.after(SPARED_FOR, () -> changed.accept(tracked));
      String path = tracked.pod.path() + "/status";
      Object retraction = patch(tracked, null, Map.of("type", PREEMPTED, "$patch", "delete"));
      context.call(api -> api.patch(path, retraction), _ -> {});
    }
    context.after(PAUSE, () -> evict(tracked));
  }

  /**
   * As things stand at the eviction. The store's also counts the time that the pod then takes to
   * stop.
   */
  private Object receipt(TrackedPod tracked, Attempt attempt, Stop stop) {
    Beneficiary gainer = requireNonNull(stop.beneficiary());
    long ran = context.now - attempt.startedAt();
    ResourceSeconds lost = ResourceSeconds.of(attempt.resources(), ran);
    String json =
        Json.MAPPER.writeValueAsString(
            new TreeMap<>(
                Map.of(
                    "job",
                    Long.toString(attempt.id().job()),
                    "for_job",
                    Long.toString(gainer.job()),
                    "for_user",
                    gainer.user(),
                    "for_queue",
                    gainer.queue(),
                    "rule",
                    gainer.rule(),
                    "ran_seconds",
                    Durations.seconds(ran),
                    "lost",
                    lost)));
    return patch(
        tracked,
        json,
        Map.of(
            "type",
            PREEMPTED,
            "status",
            "True",
            "reason",
            gainer.rule().code(),
            "message",
            stop.message() + "; lost " + lost,
            "lastTransitionTime",
            context.timestamp()));
  }

  private static Object patch(
      TrackedPod tracked, @Nullable String annotation, Map<String, String> condition) {
    return Map.of(
        "metadata",
            Map.of(
                "uid",
                tracked.uid(),
                "annotations",
                Collections.<String, @Nullable String>singletonMap(RECEIPT, annotation)),
        "status", Map.of("conditions", List.of(condition)));
  }
}
