package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.meaning.DeviceChoice;
import dev.candor.kubernetes.meaning.Devices;
import dev.candor.kubernetes.meaning.Readiness;
import dev.candor.kubernetes.meaning.VolumeChoice;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gets the volumes and then the devices of pods that have been given their nodes. Their room is
 * kept meanwhile, and given back if that fails or takes too long.
 */
final class Preparer {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  /** Pods that are bound all or none. */
  private static final class Batch {
    final List<Placed> members;
    final long giveUpAt;

    /** By uid, the version of each object at which a change was asked for, and not refused. */
    final Map<String, String> asked = new HashMap<>();

    /** Those of them that the API server has made. */
    final Set<String> made = new HashSet<>();

    final Set<String> announced = new HashSet<>();
    long notBefore;
    @Nullable String refusal;

    Batch(List<Placed> members, long notBefore, long giveUpAt) {
      this.members = new ArrayList<>(members);
      this.notBefore = notBefore;
      this.giveUpAt = giveUpAt;
    }
  }

  final DeviceChoice devices;

  private final MirrorContext context;
  private final VolumeChoice volumes;
  private final PodStatusReporter reporter;
  private final Consumer<Placed> bind;
  private final BiConsumer<Placed, String> undo;
  private final List<Batch> batches = new ArrayList<>();
  private MirrorContext.@Nullable Timer nextLook;

  Preparer(
      MirrorContext context,
      Devices devices,
      PodStatusReporter reporter,
      Consumer<Placed> bind,
      BiConsumer<Placed, String> undo) {
    this.context = context;
    this.devices = new DeviceChoice(context.clients.view, devices);
    this.volumes = new VolumeChoice(context.clients.view);
    this.reporter = reporter;
    this.bind = bind;
    this.undo = undo;
  }

  void begin(List<Placed> members, Duration pause) {
    batches.add(
        new Batch(
            members,
            context.now + pause.toMillis(),
            context.now + context.clients.patience.forClaims().toMillis()));
    lookAfter(pause);
  }

  private void lookAfter(Duration pause) {
    long at = context.now + pause.toMillis();
    if (nextLook == null || at < nextLook.at()) {
      Optional.ofNullable(nextLook).ifPresent(context::cancel);
      nextLook =
          context.at(
              at,
              () -> {
                nextLook = null;
                review();
              });
    }
  }

  /** To be called when a claim or a volume has changed. */
  void review() {
    List<Batch> all = List.copyOf(batches);
    batches.clear();
    for (Batch batch : all) {
      if (!context.current || context.now < batch.notBefore || !settle(batch)) {
        batches.add(batch);
      }
    }
    if (!batches.isEmpty()) {
      lookAfter(BETWEEN_LOOKS);
    }
  }

  /** Comes before the scheduler hears of lost nodes, which would end a task whose pod never ran. */
  void leave(Predicate<String> isLost) {
    batches.removeIf(
        batch -> {
          batch.members.removeIf(placed -> placed.pod().isBound());
          Optional<Placed> stranded =
              batch.members.stream()
                  .filter(placed -> isLost.test(placed.attempt().node()))
                  .findFirst();
          stranded.ifPresent(placed -> giveBack(batch, placed, "the node was lost"));
          return stranded.isPresent();
        });
  }

  /** Returns whether it is done with. */
  private boolean settle(Batch batch) {
    batch.members.removeIf(placed -> placed.pod().isBound());
    if (batch.members.removeIf(placed -> context.pods().attempt(placed.attempt().id()).isEmpty())) {
      batch.members.forEach(
          placed ->
              undo.accept(
                  placed, "another member of its gang lost its place before it could be bound"));
      return true;
    }
    if (batch.members.stream()
        .flatMap(placed -> context.live(placed.tracked()).stream())
        .anyMatch(live -> live.stop() != null)) {
      return false; // It is about to be evicted, or else spared.
    }
    for (BiFunction<Pod, NodeSpec, Readiness> stage :
        List.<BiFunction<Pod, NodeSpec, Readiness>>of(
            (pod, node) -> volumes.of(pod, node, claim -> isAnswered(batch, claim.metadata())),
            devices::of)) {
      boolean waits = false;
      for (Placed placed : batch.members) {
        NodeSpec node = context.pods().node(placed.attempt().node()).orElseThrow().spec();
        String failure =
            switch (stage.apply(placed.pod(), node)) {
              case Readiness.Ready _ -> null;
              case Readiness.Failed(String cause) -> cause;
              case Readiness.Awaited awaited -> {
                waits = true;
                yield await(batch, placed, awaited);
              }
            };
        if (failure != null) {
          giveBack(batch, placed, failure);
          return true;
        }
      }
      if (waits) {
        return false;
      }
    }
    batch.members.forEach(bind);
    return true;
  }

  /** A change names the version that it is for, so any other version comes after it. */
  private static boolean isAnswered(Batch batch, Meta object) {
    return batch.made.contains(object.uid())
        && !object.resourceVersion().equals(batch.asked.get(object.uid()));
  }

  /** Returns why not, if waiting is no more use. */
  private @Nullable String await(Batch batch, Placed placed, Readiness.Awaited awaited) {
    if (batch.refusal != null || context.now >= batch.giveUpAt) {
      awaited.changes().forEach(this::withdraw);
      return batch.refusal != null
          ? "Kubernetes refused it %s: %s".formatted(awaited.what(), batch.refusal)
          : "it waited %s for %s"
              .formatted(
                  Durations.format(context.clients.patience.forClaims().toMillis()),
                  awaited.what());
    }
    if (batch.announced.add(placed.tracked().uid() + awaited.what())) {
      reporter.preparing(placed, awaited.what());
    }
    awaited.changes().forEach(change -> ask(batch, change));
    return null;
  }

  private void ask(Batch batch, Readiness.Change change) {
    Meta object = change.of();
    if (batch.asked.containsKey(object.uid())
        && (!batch.made.contains(object.uid()) || !isAnswered(batch, object))) {
      return;
    }
    batch.asked.put(object.uid(), object.resourceVersion());
    batch.made.remove(object.uid());
    send(
        change,
        () -> batch.made.add(object.uid()),
        answer -> {
          withdraw(change);
          batch.asked.remove(object.uid());
          batch.notBefore = context.now + BETWEEN_LOOKS.toMillis();
          if (answer.isFinal() && answer.status() != Answer.NOT_FOUND) {
            batch.refusal = answer.message();
          }
        });
  }

  private void withdraw(Readiness.Change change) {
    volumes.withdraw(change.of());
    devices.withdraw(change.of());
  }

  private void send(Readiness.Change change, Runnable onSuccess, Consumer<Answer> onFailure) {
    context.call(
        api -> {
          for (Map.Entry<String, Object> patch : change.patches()) {
            Answer answer = api.patch(patch.getKey(), patch.getValue());
            if (!answer.succeeded()) {
              return answer;
            }
          }
          context.post(onSuccess, false);
          return Answer.DONE;
        },
        onFailure);
  }

  private void giveBack(Batch batch, Placed culprit, String cause) {
    culprit.tracked().noteFailureOn(culprit.attempt().node());
    String message =
        "pod %s gave back its room on %s: %s"
            .formatted(culprit.pod().metadata().key(), culprit.attempt().node(), cause);
    batch.members.forEach(
        placed ->
            undo.accept(
                placed,
                placed.equals(culprit)
                    ? message
                    : "another member of its gang could not start, as " + message));
  }

  /** For a pod that has no attempt. */
  void releaseDevices(TrackedPod tracked, Consumer<TrackedPod> again) {
    devices
        .release(tracked.pod)
        .forEach(
            change ->
                send(
                    change,
                    () -> {},
                    _ -> context.after(BETWEEN_LOOKS, () -> again.accept(tracked))));
  }
}
