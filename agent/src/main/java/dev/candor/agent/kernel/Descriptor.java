package dev.candor.agent.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** An open pipe or terminal on which no call blocks. */
public record Descriptor(int number) {
  private static final int EAGAIN = 11;
  private static final int POLLIN = 1;
  private static final int POLLOUT = 4;
  private static final long FIONREAD = 0x541B;

  /** How long a call waits before it asks again whether it is still wanted. */
  private static final int PATIENCE_MILLIS = 100;

  /** How many bytes were read: 0 if there are none yet, and -1 once every writer has gone. */
  public int read(MemorySegment buffer) {
    int count = Libc.READ.call(number, buffer.address(), buffer.byteSize());
    if (count == -EAGAIN) {
      return 0;
    }
    return count > 0 ? count : -1;
  }

  /**
   * Returns how many were written, which is all unless the reader has gone or they are not wanted.
   */
  public int write(byte[] bytes, BooleanSupplier wanted) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, bytes).address();
      int written = 0;
      while (written < bytes.length && wanted.getAsBoolean()) {
        int count = Libc.WRITE.call(number, address + written, bytes.length - written);
        if (count == -EAGAIN) {
          poll(List.of(this), POLLOUT, PATIENCE_MILLIS);
        } else if (count < 0) {
          break;
        }
        written += Math.max(0, count);
      }
      return written;
    }
  }

  /** Waits until any of them has bytes or has ended. */
  public static void awaitAny(List<Descriptor> all) {
    poll(all, POLLIN, -1);
  }

  /** The same, or a moment. */
  public static void awaitAnyBriefly(List<Descriptor> all) {
    poll(all, POLLIN, PATIENCE_MILLIS);
  }

  /** Waits until every writer has gone. */
  public void awaitEnd() {
    poll(List.of(this), 0, -1);
  }

  private static void poll(List<Descriptor> all, int events, int millis) {
    int[] entries = all.stream().flatMapToInt(each -> IntStream.of(each.number, events)).toArray();
    try (Arena arena = Arena.ofConfined()) {
      Libc.POLL.require(arena.allocateFrom(JAVA_INT, entries).address(), all.size(), millis);
    }
  }

  /** Of a pipe, how many bytes are in it. */
  public int unread() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      Libc.IOCTL.call(number, FIONREAD, count.address());
      return count.get(JAVA_INT, 0);
    }
  }

  public void close() {
    Libc.CLOSE.call(number);
  }
}
