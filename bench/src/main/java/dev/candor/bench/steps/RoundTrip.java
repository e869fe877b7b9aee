package dev.candor.bench.steps;

import dev.candor.cli.command.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Sends seeded random bytes to something that echoes, and compares each byte that comes back. */
record RoundTrip(int mebibytes) {
  private static final int PIECE = 1 << 20;
  private static final long SEED = 1;

  /** Returns the seconds that it took. */
  double play(OutputStream to, Closeable end, InputStream from)
      throws IOException, InterruptedException, ExecutionException {
    long start = System.nanoTime();
    FutureTask<Integer> sending = new FutureTask<>(() -> send(to, end));
    Thread.ofPlatform().daemon().start(sending);
    SplittableRandom dice = new SplittableRandom(SEED);
    byte[] expected = new byte[PIECE];
    for (int piece = 0; piece < mebibytes; piece++) {
      dice.nextBytes(expected);
      if (!Arrays.equals(from.readNBytes(PIECE), expected)) {
        throw new Failure("mebibyte " + piece + " came back changed");
      }
    }
    sending.get();
    if (from.read() >= 0) {
      throw new Failure("more came back than was sent");
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private int send(OutputStream to, Closeable end) throws IOException {
    try (end) {
      SplittableRandom dice = new SplittableRandom(SEED);
      byte[] bytes = new byte[PIECE];
      for (int piece = 0; piece < mebibytes; piece++) {
        dice.nextBytes(bytes);
        to.write(bytes);
      }
    }
    return mebibytes;
  }
}
