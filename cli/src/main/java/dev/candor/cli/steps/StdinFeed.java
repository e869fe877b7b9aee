package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.RefusedException;
import dev.candor.client.Step;
import dev.candor.model.api.AttemptView;
import dev.candor.model.step.StepMessage;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes this command's stdin on to a job of one task: whole to each attempt, however often the
 * connection breaks.
 */
public final class StdinFeed implements AutoCloseable {
  /** Enough for a stream that is empty already to say so, which spares its job the steps. */
  private static final Duration FIRST_LOOK = Duration.ofMillis(20);

  /**
   * A terminal on which nothing is typed needs no step for so long. Then one shows the node that
   * somebody is still there.
   */
  private static final Duration IDLE = Duration.ofMinutes(5);

  private static final Duration BETWEEN_TRIES = Duration.ofMillis(300);

  private final Signals signals;
  private final StdinRecord stdin;
  private @Nullable Thread feeding;
  private volatile @Nullable Failure failure;

  private StdinFeed(Signals signals, StdinRecord stdin) {
    this.signals = signals;
    this.stdin = stdin;
  }

  /** Begins to read. Empty if there is nothing to pass on. */
  public static Optional<StdinFeed> of(Context context) throws InterruptedException {
    Signals signals = new Signals();
    if (context.readsTerminal()) {
      signals.ignore("TTIN");
    }
    StdinRecord stdin = new StdinRecord(context);
    return stdin.isEmptyWithin(FIRST_LOOK)
        ? Optional.empty()
        : Optional.of(new StdinFeed(signals, stdin));
  }

  /** An attempt has started, and takes the place of any before it. */
  public void feed(CandorClient client, String job, AttemptView attempt) {
    stop();
    feeding =
        Thread.ofVirtual()
            .name("stdin-feed")
            .start(
                () -> {
                  try {
                    var _ = stdin.isEmptyWithin(IDLE);
                    while (!isFed(client, job, attempt)) {
                      Thread.sleep(BETWEEN_TRIES);
                    }
                  } catch (Failure fault) {
                    failure = fault;
                  } catch (InterruptedException _) {
                    // The attempt has ended.
                  }
                });
  }

  private boolean isFed(CandorClient client, String job, AttemptView attempt)
      throws InterruptedException {
    try (Step step = client.step(job, attempt.task())) {
      step.send(StepMessage.Open.stdin());
      StepMessage first = step.receive();
      if (first instanceof StepMessage.Started start) {
        return start.attempt() != attempt.attempt() || send(step, start.offset());
      }
      return first instanceof StepMessage.Ended end && end.exitCode() != null;
    } catch (ClientException fault) {
      if (fault instanceof RefusedException refusal
          && !fault.isTemporary()
          && refusal.problem().status() != HttpURLConnection.HTTP_CONFLICT) {
        throw new Failure("cannot pass stdin on to the task: " + fault.getMessage());
      }
      return false;
    }
  }

  /** Returns whether the task needs no more. */
  private boolean send(Step step, long from) throws InterruptedException {
    Thread writer = Thread.ofVirtual().start(() -> write(step, from));
    try {
      return step.receive() instanceof StepMessage.Ended end && end.exitCode() != null;
    } finally {
      writer.interrupt();
    }
  }

  private void write(Step step, long from) {
    try {
      long offset = from;
      for (byte[] piece = stdin.from(offset); piece.length > 0; piece = stdin.from(offset)) {
        if (!step.write(piece, 0, piece.length)) {
          return;
        }
        offset += piece.length;
      }
      step.send(new StepMessage.Eof());
    } catch (Failure fault) {
      failure = fault;
    } catch (InterruptedException _) {
      // The step is over.
    }
  }

  /** Throws if the task cannot be given all of its input, and so must not go on. */
  public void check() {
    Failure fault = failure;
    if (fault != null) {
      throw fault;
    }
  }

  /** The attempt has ended. */
  public void stop() {
    if (feeding != null) {
      feeding.interrupt();
    }
  }

  @Override
  public void close() {
    stop();
    signals.close();
  }
}
