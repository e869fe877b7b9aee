package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.state.LiveState;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** Binds pods to the nodes that their attempts were given. */
record Binder(MirrorContext context, Consumer<TrackedPod> changed) {
  private static final int MOST_TRIES = 3;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** For an attempt that this turn's pass has started. */
  void bind(TrackedPod tracked, Attempt attempt) {
    if (context.current) {
      send(tracked, attempt, 1);
    } else {
      bindLater(tracked, attempt, 0);
    }
  }

  /**
   * For one that was started earlier. The watch has time to tell if an earlier try was carried out
   * after all.
   */
  void bindLater(TrackedPod tracked, Attempt attempt, int tries) {
    context.after(PAUSE, () -> retry(tracked, attempt, tries, ""));
  }

  private void retry(TrackedPod tracked, Attempt attempt, int tries, String refusal) {
    LiveState.LiveAttempt live = context.pods().attempt(attempt.id()).orElse(null);
    if (live == null || tracked.pod.isBound()) {
      return;
    }
    if (!context.current || live.stop() != null) {
      bindLater(tracked, attempt, 0);
    } else if (tries >= MOST_TRIES) {
      String message =
          "pod %s could not be bound to %s: %s"
              .formatted(tracked.pod.metadata().key(), attempt.node(), refusal);
      context.warn("bind", message + "; it waits again");
      undo(tracked, attempt, message);
    } else if (context.pods().stillFits(attempt.id())) {
      send(tracked, attempt, tries + 1);
    } else {
      undo(
          tracked,
          attempt,
          "pod %s no longer fitted on %s by the time that it could be bound"
              .formatted(tracked.pod.metadata().key(), attempt.node()));
    }
  }

  void undo(TrackedPod tracked, Attempt attempt, String message) {
    context.pods().undo(attempt.id(), message);
    tracked.attempt = null;
    changed.accept(tracked);
  }

  private void send(TrackedPod tracked, Attempt attempt, int tries) {
    Pod pod = tracked.pod;
    context.call(
        api ->
            api.post(
                pod.path() + "/binding",
                Map.of(
                    "metadata", Map.of("name", pod.metadata().name(), "uid", pod.metadata().uid()),
                    "target", Map.of("kind", "Node", "name", attempt.node()))),
        answer -> {
          boolean refused = answer.isFinal() && answer.status() != Answer.NOT_FOUND;
          context.after(
              refused ? Duration.ZERO : PAUSE,
              () -> retry(tracked, attempt, refused ? MOST_TRIES : tries, answer.message()));
        });
  }
}
