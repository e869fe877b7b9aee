package dev.candor.agent.keeper;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.candor.agent.process.Pipe;
import dev.candor.agent.process.Poller;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes what a task writes to one stream, and keeps its last bytes in memory as well. */
final class Capture {
  private static final int TAIL_BYTES = 2_048;

  /** More than any pipe holds; a stray process must not keep us reading for ever. */
  private static final int LAST_READS = 64;

  private static final ThreadLocal<MemorySegment> BUFFER =
      ThreadLocal.withInitial(() -> Arena.global().allocate(64 * 1_024));

  private final Pipe pipe;
  private final SegmentWriter writer;
  private final @Nullable OutputFileWriter fileWriter;
  private Poller.@Nullable Watch watch;
  private byte[] tail = new byte[0];

  Capture(Pipe pipe, SegmentWriter writer, @Nullable OutputFileWriter fileWriter) {
    this.fileWriter = fileWriter;
    this.pipe = pipe;
    this.writer = writer;
  }

  synchronized void begin(Poller poller) {
    watch = poller.whileReadable(pipe, () -> take(poller));
  }

  private synchronized void take(Poller poller) {
    if (pump() && fileWriter != null && fileWriter.isBehind()) {
      requireNonNull(watch).forget();
      fileWriter.onceCaughtUp(() -> resume(poller));
    }
  }

  private synchronized void resume(Poller poller) {
    if (watch != null) {
      watch.forget();
      begin(poller);
    }
  }

  /** Returns whether there was anything to take. */
  private synchronized boolean pump() {
    if (watch == null) {
      return false;
    }
    MemorySegment buffer = BUFFER.get();
    int count = pipe.read(buffer);
    if (count > 0) {
      writer.write(buffer.asSlice(0, count).asByteBuffer());
      if (fileWriter != null) {
        fileWriter.write(buffer.asSlice(0, count).toArray(JAVA_BYTE));
      }
      int fresh = Math.min(count, TAIL_BYTES);
      int old = Math.min(tail.length, TAIL_BYTES - fresh);
      tail = Arrays.copyOfRange(tail, tail.length - old, tail.length + fresh);
      MemorySegment.copy(buffer, JAVA_BYTE, count - fresh, tail, old, fresh);
    } else if (count == 0) {
      close();
    }
    return count > 0;
  }

  /** Takes what is left in the pipe, and returns the stream's tail. */
  synchronized String finish() {
    int reads = 0;
    while (reads < LAST_READS && pump()) {
      reads++;
    }
    close();
    return new String(tail, StandardCharsets.UTF_8);
  }

  private void close() {
    if (watch != null) {
      watch.forget();
      watch = null;
      pipe.close();
      writer.close();
    }
  }
}
