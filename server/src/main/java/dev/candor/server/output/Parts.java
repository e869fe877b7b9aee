package dev.candor.server.output;

import dev.candor.store.StreamEnd;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** One stream of one attempt, to be read a part at a time. */
@FunctionalInterface
public interface Parts {
  Chunk read(long offset, int limit);

  /** An agent does not tell a stream's length, so this finds it by asking for single bytes. */
  default long searchStartOfTail(long from, long tail) {
    LongPredicate endsPast = place -> read(place, 1).bytes().length > 0;
    long tooEarly = from - 1;
    long start = from;
    for (long stride = Math.max(1, tail); endsPast.test(start + tail); stride *= 2) {
      tooEarly = start;
      start += stride;
    }
    while (start - tooEarly > 1) {
      long middle = tooEarly + (start - tooEarly) / 2;
      if (endsPast.test(middle + tail)) {
        tooEarly = middle;
      } else {
        start = middle;
      }
    }
    return start;
  }

  /** At most so many of the last bytes of a stream that has ended, with no gap among them. */
  default StreamEnd end(int most) {
    byte[] kept = new byte[0];
    long keptTo = 0;
    long offset = 0;
    boolean skipped = false;
    Chunk chunk = read(offset, Chunk.FULL);
    while (chunk.bytes().length > 0) {
      boolean follows = keptTo == offset + chunk.dropped();
      kept = last(most, follows ? kept : new byte[0], chunk.bytes());
      offset += chunk.span();
      keptTo = offset;
      if (!skipped && chunk.bytes().length >= Chunk.FULL) {
        skipped = true;
        offset = searchStartOfTail(offset, most);
      }
      chunk = read(offset, Chunk.FULL);
    }
    long written = offset + chunk.dropped();
    return new StreamEnd(written, kept.length == 0 ? written : keptTo - kept.length, kept);
  }

  private static byte[] last(int most, byte[] before, byte[] after) {
    int fresh = Math.min(most, after.length);
    int old = Math.min(most - fresh, before.length);
    byte[] joined = Arrays.copyOfRange(before, before.length - old, before.length + fresh);
    System.arraycopy(after, after.length - fresh, joined, old, fresh);
    return joined;
  }
}
