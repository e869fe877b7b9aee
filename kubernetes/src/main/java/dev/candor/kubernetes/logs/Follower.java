package dev.candor.kubernetes.logs;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.objects.Pod;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps the copy of one pod's log up to date, until the pod is over. */
final class Follower {
  private static final Duration BETWEEN_POLLS = Duration.ofSeconds(20);
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration READERS_PATIENCE = Duration.ofSeconds(10);
  private static final int LAST_TRIES = 5;
  private static final byte[] CUT_SHORT =
      "\n[candor: the end of the output may be missing, because its log was gone before it could be read]\n"
          .getBytes(StandardCharsets.UTF_8);

  /**
   * Completes once the pod is over and its log is copied, or fails if the last of it cannot be
   * read.
   */
  final CompletableFuture<Boolean> done = new CompletableFuture<>();

  private final Api api;
  private final LogFile copy;
  private final Streams streams;
  private final Runnable onGrowth;
  private final Supplier<Optional<Pod>> present;
  private final Semaphore nudges = new Semaphore(0);

  /** Completes when a request that begins after now has been answered. */
  private volatile CompletableFuture<Boolean> nextRound = new CompletableFuture<>();

  private volatile boolean streaming;

  /** Whether the copy has been taken to the end of the container. */
  private boolean isWhole;

  Follower(
      Api api, LogFile copy, Streams streams, Runnable onGrowth, Supplier<Optional<Pod>> present) {
    this.api = api;
    this.copy = copy;
    this.streams = streams;
    this.onGrowth = onGrowth;
    this.present = present;
  }

  /** The pod has changed. */
  void nudge() {
    nudges.release();
  }

  /** Returns whether the copy has all that was written until now. */
  boolean catchUp() {
    if (streaming && present.get().filter(Pod::isRunning).isPresent()) {
      return true;
    }
    CompletableFuture<Boolean> round = nextRound;
    nudge();
    return round
        .applyToEither(done, whole -> whole)
        .exceptionally(_ -> false)
        .completeOnTimeout(false, READERS_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  void run() {
    try {
      int failures = 0;
      for (Optional<Pod> pod = present.get(); pod.isPresent(); pod = present.get()) {
        Duration pause = PAUSE;
        try {
          boolean streamed = round(pod.get());
          if (pod.get().hasEnded()) {
            break;
          }
          pause = streamed ? PAUSE : BETWEEN_POLLS;
        } catch (IOException failure) {
          if (pod.get().hasEnded() && ++failures == LAST_TRIES) {
            done.completeExceptionally(failure);
            return;
          }
          pause = pod.get().hasEnded() ? PAUSE : BETWEEN_POLLS;
        }
        var _ = nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
      }
      if (!isWhole) {
        var _ = copy.append(CUT_SHORT, null);
      }
      done.complete(true);
    } catch (IOException failure) {
      done.completeExceptionally(failure);
    } catch (InterruptedException | IllegalStateException _) {
      // The server is stopping, and the next one goes on from the mark.
      done.cancel(false);
    }
  }

  /** Reads what there is. Returns whether it has then waited for more, as it does if it may. */
  private boolean round(Pod pod) throws IOException {
    nudges.drainPermits();
    CompletableFuture<Boolean> round = nextRound;
    nextRound = new CompletableFuture<>();
    try {
      isWhole |= read(pod, "") && pod.hasEnded();
      round.complete(true);
    } finally {
      round.complete(false);
    }
    String node = pod.spec().nodeName();
    // A pod that is being deleted will not be there for another poll.
    if (!pod.isRunning() || !streams.open(node, pod.isBeingDeleted())) {
      return false;
    }
    streaming = true;
    try {
      nextRound.complete(true);
      nextRound = new CompletableFuture<>();
      boolean followed = read(pod, "&follow=true");
      isWhole |= followed;
      return followed;
    } catch (SocketTimeoutException _) {
      return true;
    } finally {
      streaming = false;
      streams.close(node);
    }
  }

  private boolean read(Pod pod, String options) throws IOException {
    StampedLines lines = new StampedLines(copy, onGrowth);
    try (InputStream answer = api.get(PodLogs.path(pod) + lines.options() + options)) {
      return lines.copy(answer);
    } catch (Api.Failed failed) {
      if (failed.status() == Answer.BAD_REQUEST || failed.status() == Answer.NOT_FOUND) {
        return false;
      }
      throw failed;
    }
  }
}
