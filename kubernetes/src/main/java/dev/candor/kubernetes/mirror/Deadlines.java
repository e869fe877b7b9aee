package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.inside.Exec;
import dev.candor.kubernetes.inside.TaskScript;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.task.Warn;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Acts at the moments of an attempt's time limit that its kubelet knows nothing of. */
final class Deadlines {
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final int MOST_TRIES = 5;

  private final MirrorContext context;
  private final Map<AttemptId, MirrorContext.Timer> timers = new HashMap<>();

  Deadlines(MirrorContext context) {
    this.context = context;
  }

  void watch(TrackedPod tracked, AttemptId id) {
    forget(id);
    OptionalLong deadline = context.pods().deadline(id);
    Warn warn = context.pods().job(id.job()).map(job -> job.spec().options().warn()).orElse(null);
    if (deadline.isEmpty()) {
      return;
    }
    if (tracked.pod.spec().activeDeadlineSeconds() == null) {
      Stop stop =
          new Stop(
              Termination.TIMED_OUT,
              "pod %s reached the time limit of its queue".formatted(tracked.pod.metadata().key()),
              null);
      timers.put(id, context.at(deadline.getAsLong(), () -> context.pods().stop(id, stop)));
    } else if (warn != null) {
      timers.put(
          id,
          context.at(
              deadline.getAsLong() - warn.before().toMillis(), () -> warn(tracked, id, warn, 1)));
    }
  }

  void forget(AttemptId id) {
    Optional.ofNullable(timers.remove(id)).ifPresent(context::cancel);
  }

  /** The pod itself remembers that it was warned, so a restart does not repeat that. */
  private void warn(TrackedPod tracked, AttemptId id, Warn warn, int tries) {
    long left = context.pods().deadline(id).orElse(0) - context.now;
    Pod pod = tracked.pod;

    if (left <= 0 || context.pods().attempt(id).filter(live -> live.stop() == null).isEmpty()) {
      return;
    }
    if (!pod.isRunning()) {
      context.after(PAUSE, () -> warn(tracked, id, warn, tries));
      return;
    }
    context.callAside(
        api ->
            new Exec(api, pod)
                .run(TaskScript.warn(warn, left / 1_000))
                .map(cause -> new Answer(0, cause))
                .orElse(Answer.DONE),
        answer -> {
          context.warn(
              "warn",
              "pod %s could not be warned of its time limit: %s"
                  .formatted(pod.metadata().key(), answer.message()));
          if (tries < MOST_TRIES) {
            context.after(PAUSE.multipliedBy(tries), () -> warn(tracked, id, warn, tries + 1));
          }
        });
  }
}
