package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.meaning.Devices;
import dev.candor.kubernetes.meaning.Translator;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.job.Job;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.jobs.Lifecycle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Binds pods to the nodes that their attempts were given. */
final class Binder {
  private static final int MOST_TRIES = 3;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  final Preparer preparer;

  private final MirrorContext context;
  private final Consumer<TrackedPod> changed;

  /** By job, the members that this turn has placed. None is bound before all can be. */
  private final Map<Long, List<Placed>> gangs = new LinkedHashMap<>();

  Binder(
      MirrorContext context,
      Consumer<TrackedPod> changed,
      Devices devices,
      PodStatusReporter reporter) {
    this.context = context;
    this.changed = changed;
    this.preparer =
        new Preparer(context, devices, reporter, placed -> retry(placed, 0, ""), this::undo);
  }

  /** For an attempt that this turn's pass has started. */
  void started(Job job, Placed placed) {
    if (isGang(job)) {
      gangs.computeIfAbsent(job.id(), _ -> new ArrayList<>()).add(placed);
    } else {
      bind(List.of(placed));
    }
  }

  private static boolean isGang(Job job) {
    return Lifecycle.of(job.spec()).stopsAsOne();
  }

  /** Comes after the last of those. */
  void bindStarted() {
    gangs.values().forEach(this::bind);
    gangs.clear();
  }

  private void bind(List<Placed> together) {
    if (!context.current || together.stream().map(Placed::pod).anyMatch(Translator::hasClaims)) {
      preparer.begin(together, Duration.ZERO);
    } else {
      together.forEach(placed -> send(placed, 1));
    }
  }

  /**
   * For those that were started before a restart. The watch has time to tell if an earlier try was
   * carried out after all.
   */
  void resume(List<Placed> unbound) {
    unbound.stream()
        .collect(Collectors.groupingBy(placed -> placed.attempt().id().job()))
        .forEach(
            (job, members) -> {
              if (context.pods().job(job).filter(Binder::isGang).isPresent()) {
                preparer.begin(members, PAUSE);
              } else {
                members.forEach(placed -> preparer.begin(List.of(placed), PAUSE));
              }
            });
  }

  private void retry(Placed placed, int tries, String refusal) {
    Attempt attempt = placed.attempt();
    LiveState.LiveAttempt live = context.pods().attempt(attempt.id()).orElse(null);
    if (live == null || placed.pod().isBound()) {
      return;
    }
    String pod = placed.pod().metadata().key();
    if (!context.current || live.stop() != null) {
      preparer.begin(List.of(placed), PAUSE);
    } else if (tries >= MOST_TRIES) {
      String message =
          "pod %s could not be bound to %s: %s".formatted(pod, attempt.node(), refusal);
      context.warn("bind", message + "; it waits again");
      undo(placed, message);
    } else if (context.pods().stillFits(attempt.id())) {
      send(placed, tries + 1);
    } else {
      undo(
          placed,
          "pod %s no longer fitted on %s by the time that it could be bound"
              .formatted(pod, attempt.node()));
    }
  }

  void undo(Placed placed, String message) {
    context.pods().undo(placed.attempt().id(), message);
    placed.tracked().attempt = null;
    changed.accept(placed.tracked());
  }

  private void send(Placed placed, int tries) {
    Pod pod = placed.pod();
    context.call(
        api ->
            api.post(
                pod.path() + "/binding",
                Map.of(
                    "metadata",
                    Map.of("name", pod.metadata().name(), "uid", pod.metadata().uid()),
                    "target",
                    Map.of("kind", "Node", "name", placed.attempt().node()))),
        answer -> {
          boolean refused = answer.isFinal() && answer.status() != Answer.NOT_FOUND;
          context.after(
              refused ? Duration.ZERO : PAUSE,
              () -> retry(placed, refused ? MOST_TRIES : tries, answer.message()));
        });
  }
}
