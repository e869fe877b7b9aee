package dev.candor.agent.link;

import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.step.Frame;
import dev.candor.agent.step.StepChannel;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Carries one step between the server's connection and the keeper. It reads the keeper only while
 * it has credit, and has at most one message in line, so that steps take turns.
 */
final class StepRelay {
  private final BlockingQueue<StepMessage> toKeeper = new LinkedBlockingQueue<>();
  private final Semaphore credit = new Semaphore(StepMessage.WINDOW);
  private final Function<StepMessage, CompletableFuture<?>> toServer;
  private final CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
  private int owed;

  /** The function completes once the message is on its way. */
  StepRelay(
      CompletableFuture<StepChannel> starting,
      Function<StepMessage, CompletableFuture<?>> toServer) {
    this.toServer = toServer;
    Thread.ofVirtual().name("agent-step").start(() -> run(starting));
  }

  /** It never blocks. The server holds the client to its window. */
  void received(StepMessage message) {
    if (message instanceof StepMessage.Credit(int bytes)) {
      credit.release(bytes);
      return;
    }
    toKeeper.add(message);
    if (message instanceof StepMessage.Ended && hungUp.complete(true)) {
      credit.release(StepMessage.WINDOW);
    }
  }

  private void run(CompletableFuture<StepChannel> starting) {
    StepMessage.Ended end;
    try (StepChannel channel = starting.join()) {
      Thread writer = Thread.ofVirtual().name("agent-step").start(() -> write(channel));
      end = read(channel);
      writer.interrupt();
    } catch (CompletionException failure) {
      end =
          StepMessage.Ended.because(
              failure.getCause() instanceof LaunchFailure refusal
                  ? refusal.sentence()
                  : "the agent failed: " + failure.getCause());
    }
    send(end);
  }

  private StepMessage.Ended read(StepChannel channel) {
    for (Optional<Frame> next = channel.receive(); next.isPresent(); next = channel.receive()) {
      Frame frame = next.get();
      switch (frame.kind()) {
        case STARTED -> send(new StepMessage.Started(0, 0, "", Long.parseLong(frame.word(0))));
        case STDOUT -> pass(new StepMessage.Bytes(StepMessage.Bytes.STDOUT, frame.payload()));
        case STDERR -> pass(new StepMessage.Bytes(StepMessage.Bytes.STDERR, frame.payload()));
        case EOF -> send(new StepMessage.Eof());
        case TAKEN -> repay(frame.number(0) + StepMessage.Bytes.OVERHEAD);
        case ENDED -> {
          return new StepMessage.Ended(
              frame.word(0).isEmpty() ? null : frame.number(0),
              frame.word(1).isEmpty() ? null : frame.number(1),
              frame.word(2).isEmpty() ? null : frame.word(2));
        }
        case OPEN, STDIN, SIGNAL, RESIZE -> {}
      }
    }
    return StepMessage.Ended.because("the node's keeper process died, and the task with it");
  }

  private void pass(StepMessage.Bytes piece) {
    if (!hungUp.isDone()) {
      credit.acquireUninterruptibly(piece.cost());
      send(piece);
    }
  }

  private void repay(int cost) {
    owed += cost;
    if (owed >= StepMessage.CREDIT_STEP) {
      send(new StepMessage.Credit(owed));
      owed = 0;
    }
  }

  private void send(StepMessage message) {
    if (!hungUp.isDone()) {
      toServer.apply(message).join();
    }
  }

  private void write(StepChannel channel) {
    try {
      while (true) {
        switch (toKeeper.take()) {
          case StepMessage.Bytes piece -> channel.send(new Frame(Frame.Kind.STDIN, piece.bytes()));
          case StepMessage.Eof _ -> channel.send(Frame.of(Frame.Kind.EOF));
          case StepMessage.Signal(TaskSignal signal) ->
              channel.send(Frame.of(Frame.Kind.SIGNAL, signal.number()));
          case StepMessage.Resize(int columns, int rows) ->
              channel.send(Frame.of(Frame.Kind.RESIZE, columns, rows));
          case StepMessage.Ended end ->
              channel.send(Frame.endedBecause(String.valueOf(end.message())));
          case StepMessage.Open _,
              StepMessage.Started _,
              StepMessage.Credit _,
              StepMessage.Alive _ -> {}
        }
      }
    } catch (InterruptedException _) {
      // The step has ended.
    }
  }
}
