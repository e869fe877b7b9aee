package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.step.StepMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This command's stdin, read no faster than it is asked for. Its latest part is kept, so that a
 * task can be given again what was on its way when a connection broke, or what its last attempt
 * had.
 */
final class StdinRecord {
  static final int KEPT_BYTES = 16 << 20;

  /** What a piece takes in memory beside its bytes. */
  private static final int OVERHEAD = 100;

  private final Context context;

  /** By offset. */
  private final NavigableMap<Long, byte[]> pieces = new TreeMap<>();

  private long length;
  private long keptBytes;
  private long wanted;
  private boolean ended;
  private @Nullable IOException fault;

  StdinRecord(Context context) {
    this.context = context;
    Thread.ofPlatform().name("stdin").daemon().start(this::read);
  }

  private void read() {
    byte[] buffer = new byte[StepMessage.Bytes.LARGEST];
    try {
      for (int count = Stdin.read(context, buffer);
          count >= 0;
          count = Stdin.read(context, buffer)) {
        add(Arrays.copyOf(buffer, count));
      }
      end(null);
    } catch (IOException failure) {
      end(failure);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void add(byte[] piece) throws InterruptedException {
    pieces.put(length, piece);
    length += piece.length;
    keptBytes += piece.length + OVERHEAD;
    while (keptBytes > KEPT_BYTES) {
      keptBytes -= pieces.pollFirstEntry().getValue().length + OVERHEAD;
    }
    notifyAll();
    while (wanted < length) {
      wait();
    }
  }

  /** One that was closed from the start, or that held the job's file, is empty. */
  private synchronized void end(@Nullable IOException failure) {
    fault = length == 0 ? null : failure;
    ended = true;
    notifyAll();
  }

  /** Waits for up to so long, and says whether it is known to be empty. */
  synchronized boolean isEmptyWithin(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!ended && length == 0 && System.nanoTime() - deadline < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return ended && length == 0;
  }

  /**
   * Waits for some bytes from this offset on. There are none at the end.
   *
   * @throws Failure if they cannot be had
   */
  synchronized byte[] from(long offset) throws InterruptedException {
    wanted = Math.max(wanted, offset);
    notifyAll();
    while (offset >= length && !ended) {
      wait();
    }
    if (offset >= length) {
      if (fault != null) {
        throw Failure.cannot("read", "stdin", fault);
      }
      return new byte[0];
    }
    Map.Entry<Long, byte[]> piece = pieces.floorEntry(offset);
    if (piece == null) {
      throw new Failure(
          "the task has started again, and of its stdin only the last %s is kept; have it read a file"
              .formatted(Quantities.format(Resources.MEMORY, KEPT_BYTES)));
    }
    return Arrays.copyOfRange(
        piece.getValue(), (int) (offset - piece.getKey()), piece.getValue().length);
  }
}
