package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.logs.LogCopies;
import dev.candor.kubernetes.meaning.Kubelets;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.StreamEnd;
import java.io.IOException;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What remains of the pods of submitted tasks. Each log is copied, and its end goes to the store.
 * The latest pods are kept, for {@code kubectl} and for a server that has no copy.
 */
final class Leftovers {
  private static final int MOST_KEPT = 1_000;

  private final MirrorContext context;
  private final Evictor evictor;

  /** Those whose copy has been begun. */
  private final Set<TrackedPod> followed = new HashSet<>();

  private final NavigableSet<TrackedPod> kept = new TreeSet<>(PodMirror.OLDEST_FIRST);

  Leftovers(MirrorContext context, Evictor evictor) {
    this.context = context;
    this.evictor = evictor;
  }

  void heard(TrackedPod tracked, AttemptId id) {
    Pod pod = tracked.pod;
    if (tracked.gone) {
      followed.remove(tracked);
      kept.remove(tracked);
    } else if (!pod.hasRun() && !pod.hasEnded()) {
      return;
    } else if (followed.add(tracked)) {
      context.onceCommitted(() -> Thread.startVirtualThread(() -> copy(tracked, pod, id)));
    }
    context.host.logs().nudge(tracked.uid());
  }

  /** For a pod that no attempt stands for any more. */
  void clear(TrackedPod tracked) {
    if (!tracked.isOver()) {
      evictor.doom(tracked);
    }
  }

  /** On a thread of its own, for as long as the pod runs. */
  private void copy(TrackedPod tracked, Pod pod, AttemptId id) {
    LogCopies logs = context.host.logs();
    String uid = pod.metadata().uid();
    try {
      if (pod.hasRun() && !isStored(id)) {
        awaitCopy(pod);
        AtomicBoolean isWhole = new AtomicBoolean(true);
        var _ =
            context
                .host
                .keeper()
                .keep(
                    id,
                    pod.spec().nodeName(),
                    most -> {
                      Optional<StreamEnd> end = logs.end(uid, most);
                      isWhole.set(end.map(StreamEnd::start).orElse(0L) == 0);
                      return end;
                    })
                .join();
        if (isWhole.get()) {
          logs.discard(uid);
        }
      }
    } catch (IOException | CompletionException failure) {
      warn(pod, failure);
    } catch (StoreFailure | RejectedExecutionException | CancellationException _) {
      return; // This server has lost its store or is stopping, and the next mirror begins anew.
    }
    context.post(() -> keep(tracked), false);
  }

  /** What has been copied is worth keeping, even if the rest cannot be had. */
  private void awaitCopy(Pod pod) {
    try {
      var _ = context.host.logs().follow(pod).join();
    } catch (CompletionException failure) {
      warn(pod, failure);
    }
  }

  private void warn(Pod pod, Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? Objects.requireNonNullElse(failure.getCause(), failure)
            : failure;
    context.post(
        () ->
            context.warn(
                "log",
                "the log of pod %s could not all be kept: %s"
                    .formatted(pod.metadata().key(), cause.getMessage())),
        false);
  }

  /** After a restart, most have been. */
  private boolean isStored(AttemptId id) {
    Store store = context.host.store();
    return store
        .attempt(id.job(), id.task(), id.number())
        .map(attempt -> store.output(attempt, OutputStreamName.STDOUT).isPresent())
        .orElse(true);
  }

  private void keep(TrackedPod tracked) {
    if (tracked.gone || !tracked.pod.hasEnded()) {
      return;
    }
    if (Kubelets.hasRefused(tracked.pod)) {
      evictor.discard(tracked);
    } else if (kept.add(tracked) && kept.size() > MOST_KEPT) {
      evictor.discard(kept.removeFirst());
    }
  }
}
