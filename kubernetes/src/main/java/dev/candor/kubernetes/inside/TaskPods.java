package dev.candor.kubernetes.inside;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.meaning.Nodes;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Gatherers;

/** Sends signals to the pods of attempts, and opens steps in them. */
public record TaskPods(Api api, View view, Store store) {
  private static final int SIGNALS_AT_ONCE = 32;
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

  private Optional<StoredAttempt> stored(AttemptId id) {
    return store.attempt(id.job(), id.task(), id.number());
  }

  private boolean isSilent(StoredAttempt attempt) {
    return view.nodes.find(attempt.attempt().node()).map(Nodes::isLost).orElse(true);
  }

  private static String silence(StoredAttempt attempt) {
    return "the kubelet of node %s is silent; try again when it is back"
        .formatted(attempt.attempt().node());
  }

  /** Returns why not, for each that may not have got it. */
  public List<String> signal(List<Attempt> attempts, TaskSignal signal) {
    return attempts.stream()
        .gather(Gatherers.mapConcurrent(SIGNALS_AT_ONCE, attempt -> signal(attempt.id(), signal)))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<String> signal(AttemptId id, TaskSignal signal) {
    Optional<StoredAttempt> stored = stored(id);
    if (stored.filter(this::isSilent).isPresent()) {
      return stored.map(TaskPods::silence);
    }
    return stored
        .flatMap(attempt -> view.podOf(attempt.pod(), attempt.attempt().node()))
        .filter(Pod::hasRun)
        .map(
            pod ->
                pod.hasEnded()
                    ? Optional.<String>empty()
                    : new Exec(api, pod).run(TaskScript.call("signal", signal.number(), "all")))
        .orElse(Optional.of("its pod is yet to start"))
        .map(cause -> "for task %s, %s".formatted(id.task(), cause));
  }

  public StepLine openStep(
      String id, AttemptId attempt, StepMessage.Open open, Consumer<StepMessage> listener) {
    PodStep step =
        open.kind() == StepMessage.Kind.FORWARD
            ? new ForwardStep(api, open.port(), listener)
            : new CommandStep(api, id, open, listener);
    return step.start(
        () -> {
          if (open.kind() == StepMessage.Kind.STDIN) {
            throw new IOException("its task was submitted with no stdin");
          }
          return awaitRunning(attempt);
        });
  }

  /** An image may take minutes to pull. */
  private Pod awaitRunning(AttemptId id) throws IOException, InterruptedException {
    while (true) {
      StoredAttempt attempt =
          stored(id)
              .filter(each -> each.endedAt() == null)
              .orElseThrow(() -> new IOException("its task has ended"));
      if (isSilent(attempt)) {
        throw new IOException(silence(attempt));
      }
      Optional<Pod> pod =
          view.podOf(attempt.pod(), attempt.attempt().node()).filter(Pod::isRunning);
      if (pod.isPresent()) {
        return pod.get();
      }
      Thread.sleep(BETWEEN_LOOKS);
    }
  }
}
