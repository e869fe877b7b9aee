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
  private static final int QUICK_TRIES = 5;
  private static final byte[] CUT_SHORT =
      "\n[candor: the end of the output may be missing, because its log was rotated or gone before it could be read]\n"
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

  /** Whether the last stream was given up only because nothing came. */
  private boolean wasIdle;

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
        Duration pause;
        try {
          pause = round(pod.get());
          failures = 0;
          if (pod.get().hasEnded()) {
            break;
          }
        } catch (IOException failure) {
          if (++failures >= QUICK_TRIES && pod.get().hasEnded()) {
            finish();
            throw failure;
          }
          pause = failures < QUICK_TRIES ? PAUSE : BETWEEN_POLLS;
        }
        var _ = nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
      }
      finish();
      done.complete(true);
    } catch (IOException failure) {
      done.completeExceptionally(failure);
    } catch (InterruptedException | IllegalStateException _) {
      // The server is stopping, and the next one goes on from the mark.
      done.cancel(false);
    }
  }

  private void finish() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!isWhole) {
      var _ = copy.append(CUT_SHORT, null);
    }
    var _ = copy.flush();
  }

  /**
   * Reads what there is, and what comes too if it may. Returns how long to wait before the next.
   */
  private Duration round(Pod pod) throws IOException {
    nudges.drainPermits();
    CompletableFuture<Boolean> round = nextRound;
    nextRound = new CompletableFuture<>();
    String node = pod.spec().nodeName();
    // A pod that is being deleted will not be there for another poll.
    streaming = pod.isRunning() && streams.open(node, pod.isBeingDeleted());
    try {
      if (streaming) {
        round.complete(true);
        return read(pod, true) ? PAUSE : BETWEEN_POLLS;
      }
      read(pod, false);
      round.complete(true);
      return BETWEEN_POLLS;
    } catch (SocketTimeoutException silence) {
      if (!wasIdle) {
        throw silence;
      }
      return Duration.ZERO;
    } finally {
      round.complete(false);
      if (streaming) {
        streaming = false;
        streams.close(node);
      }
    }
  }

  /** Returns false if the kubelet has no log to give. */
  private boolean read(Pod pod, boolean follow) throws IOException {
    boolean missesNothing = wasIdle;
    StampedLines lines = new StampedLines(copy, missesNothing, onGrowth);
    long before = copy.length();
    wasIdle = false;
    try (InputStream answer =
        api.get(PodLogs.path(pod) + lines.options() + (follow ? "&follow=true" : ""))) {
      try {
        boolean served = lines.copy(answer);
        boolean reachedEnd =
            served && (follow || pod.hasEnded()) && (lines.hasFoundItsPlace() || missesNothing);
        isWhole = reachedEnd || (isWhole && copy.length() == before);
        return served;
      } catch (IOException failure) {
        isWhole = false;
        wasIdle =
            follow
                && failure instanceof SocketTimeoutException
                && (lines.hasFoundItsPlace() || missesNothing);
        throw failure;
      }
    } catch (Api.Failed failed) {
      if (failed.status() == Answer.BAD_REQUEST || failed.status() == Answer.NOT_FOUND) {
        return false;
      }
      throw failed;
    }
  }
}
