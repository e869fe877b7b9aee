package dev.candor.kubernetes.inside;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.Channels;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays an agent's part in one step: it keeps to the windows, and says how the step ended. */
abstract sealed class PodStep implements StepLine permits CommandStep, ForwardStep {
  /** Finds the pod once its container runs. */
  @FunctionalInterface
  interface Target {
    Pod await() throws IOException, InterruptedException;
  }

  static final Duration BETWEEN_PINGS = Duration.ofSeconds(20);

  private final Consumer<StepMessage> listener;
  private final Semaphore credit = new Semaphore(StepMessage.WINDOW);
  private final BlockingQueue<StepMessage> input = new LinkedBlockingQueue<>();
  private @Nullable Thread reader;
  private @Nullable Thread writer;

  PodStep(Consumer<StepMessage> listener) {
    this.listener = listener;
  }

  /** Carries the step to its end. An interrupt hangs it up. */
  abstract StepMessage.Ended carry(Pod pod) throws IOException, InterruptedException;

  /** Passes on the client's bytes, their end or a resize, in the order in which they came. */
  abstract void write(Channels channels, StepMessage message) throws InterruptedException;

  final StepLine start(Target target) {
    reader = Thread.ofVirtual().name("candor-pod-step").start(() -> run(target));
    return this;
  }

  private void run(Target target) {
    StepMessage.Ended end = StepMessage.Ended.because("the server had an internal error");
    try {
      end = carry(target.await());
    } catch (IOException failure) {
      end = StepMessage.Ended.because(Api.describe(failure));
    } catch (InterruptedException _) {
      // It was hung up, so nobody listens.
    } finally {
      if (writer != null) {
        writer.interrupt();
      }
      listener.accept(end);
    }
  }

  /** From now on the client may send. */
  final void started(Channels channels) {
    writer = Thread.ofVirtual().name("candor-pod-input").start(() -> feed(channels));
    listener.accept(new StepMessage.Started(0, 0, "", 0));
  }

  private void feed(Channels channels) {
    int owed = 0;
    try {
      while (true) {
        StepMessage message = input.take();
        write(channels, message);
        owed += message instanceof StepMessage.Bytes piece ? piece.cost() : 0;
        if (owed >= StepMessage.CREDIT_STEP) {
          listener.accept(new StepMessage.Credit(owed));
          owed = 0;
        }
      }
    } catch (InterruptedException _) {
      // The step is over.
    }
  }

  /** Waits while the client is behind. */
  final void deliver(int stream, byte[] bytes, int from) throws InterruptedException {
    for (int at = from; at < bytes.length; at += StepMessage.Bytes.LARGEST) {
      StepMessage.Bytes piece =
          new StepMessage.Bytes(
              stream,
              Arrays.copyOfRange(
                  bytes, at, Math.min(bytes.length, at + StepMessage.Bytes.LARGEST)));
      credit.acquire(piece.cost());
      listener.accept(piece);
    }
  }

  final void tell(StepMessage message) {
    listener.accept(message);
  }

  @Override
  public void send(StepMessage message) {
    if (message instanceof StepMessage.Credit(int bytes)) {
      credit.release(bytes);
    } else {
      // Bytes are bounded by the window. Of the rest, only the latest of a kind matters.
      input.removeIf(
          waiting ->
              !(waiting instanceof StepMessage.Bytes) && waiting.getClass() == message.getClass());
      input.add(message);
    }
  }

  @Override
  public final void close(String cause) {
    if (reader != null) {
      reader.interrupt();
    }
  }
}
