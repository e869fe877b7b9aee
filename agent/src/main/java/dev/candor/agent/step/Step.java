package dev.candor.agent.step;

import dev.candor.agent.loop.EventLoop;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One step in the keeper. It has a thread for its output, one for its input and one that listens to
 * the agent, so that no stream can hold up a signal or the news that its client has gone.
 */
abstract sealed class Step permits CommandStep, ForwardStep, FeedStep {
  final StepChannel channel;

  /** No more than a window, since the server holds the client to that. */
  private final BlockingQueue<Frame> input = new LinkedBlockingQueue<>();

  private final AtomicReference<@Nullable String> cutBy = new AtomicReference<>();

  Step(StepChannel channel) {
    this.channel = channel;
  }

  /** Returns its last frame. */
  abstract Frame run();

  /** Comes once, on any thread. */
  void onCut() {}

  void control(Frame frame) {}

  /** On the loop. */
  abstract void taskEnded();

  final Frame serve() {
    var _ = thread(this::listen);
    try {
      return run();
    } finally {
      cut("it has ended");
    }
  }

  private void listen() {
    for (Optional<Frame> next = channel.receive(); next.isPresent(); next = channel.receive()) {
      Frame frame = next.get();
      if (frame.kind() == Frame.Kind.STDIN || frame.kind() == Frame.Kind.EOF) {
        input.add(frame);
      } else if (frame.kind() == Frame.Kind.ENDED) {
        cut(frame.word(2));
      } else {
        control(frame);
      }
    }
    cut("its node's agent went away");
  }

  /** The first cause stands. */
  final void cut(String cause) {
    if (cutBy.compareAndSet(null, cause)) {
      input.add(Frame.endedBecause(cause));
      onCut();
    }
  }

  final @Nullable String cutBy() {
    return cutBy.get();
  }

  final boolean isLive() {
    return cutBy.get() == null;
  }

  /**
   * Hands each piece to the sink until that refuses one. Returns whether the input came to its end.
   */
  final boolean passInput(Predicate<byte[]> sink) {
    try {
      Frame frame = input.take();
      for (; frame.kind() == Frame.Kind.STDIN && sink.test(frame.payload()); frame = input.take()) {
        channel.send(Frame.of(Frame.Kind.TAKEN, frame.payload().length));
      }
      return frame.kind() == Frame.Kind.EOF && isLive();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** A fault of one step must not take the keeper, and all tasks, with it. */
  static CompletableFuture<Void> thread(Runnable work) {
    return CompletableFuture.runAsync(work, Thread.ofPlatform().name("keeper-step").daemon()::start)
        .whenComplete(
            (_, bug) -> {
              if (bug != null) {
                bug.printStackTrace(System.err);
              }
            });
  }

  static <T> T onLoop(EventLoop loop, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, loop::post).join();
  }
}
