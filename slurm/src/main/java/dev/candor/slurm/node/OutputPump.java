package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Carries one stream of a task away in whole lines, so that those of several do not mix. */
final class OutputPump {
  /** A longer line is passed on in pieces. */
  private static final int LONGEST_LINE = 32 << 10;

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private static final int MOST_IDLE_LOOKS = 10;

  /** Where the bytes go. */
  interface Sink {
    void write(byte[] bytes) throws IOException;
  }

  private final InputStream from;
  private final Sink to;
  private final byte[] label;
  private final boolean unbuffered;
  private final Thread thread;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final AtomicLong turns = new AtomicLong();
  private boolean amidLine;

  OutputPump(
      InputStream from,
      Sink to,
      String label,
      boolean unbuffered,
      Consumer<IOException> onFailure) {
    this.from = from;
    this.to = to;
    this.label = label.getBytes(UTF_8);
    this.unbuffered = unbuffered;
    thread =
        Thread.ofPlatform()
            .daemon()
            .stackSize(128 << 10)
            .unstarted(
                () -> {
                  try (from) {
                    carry();
                  } catch (IOException fault) {
                    onFailure.accept(fault);
                  }
                });
    thread.start();
  }

  private void carry() throws IOException {
    byte[] buffer = new byte[8 << 10];
    for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
      turns.incrementAndGet();
      take(buffer, count);
      turns.incrementAndGet();
    }
    turns.incrementAndGet();
    flush();
  }

  private synchronized void take(byte[] buffer, int count) throws IOException {
    int whole = 0;
    for (int at = 0; at < count; ) {
      int end = at + 1;
      while (end < count && buffer[end - 1] != '\n') {
        end++;
      }
      if (!amidLine) {
        pending.writeBytes(label);
      }
      pending.write(buffer, at, end - at);
      amidLine = buffer[end - 1] != '\n';
      whole = amidLine ? whole : pending.size();
      at = end;
    }
    byte[] all = pending.toByteArray();
    whole = unbuffered || all.length >= LONGEST_LINE ? all.length : whole;
    if (whole > 0) {
      pending.reset();
      pending.write(all, whole, all.length - whole);
      to.write(Arrays.copyOf(all, whole));
    }
  }

  private synchronized void flush() throws IOException {
    if (amidLine && label.length > 0) {
      pending.write('\n');
      amidLine = false;
    }
    if (pending.size() > 0) {
      to.write(pending.toByteArray());
      pending.reset();
    }
  }

  /** Once the task is dead. A daemon that it left behind may hold the pipe open for ever. */
  void finish() throws IOException, InterruptedException {
    int idleLooks = 0;
    for (long seen = turns.get(); !thread.join(BETWEEN_LOOKS); seen = turns.get()) {
      // The count is even while it waits for the pipe.
      if (seen % 2 == 0 && seen == turns.get() && ++idleLooks == MOST_IDLE_LOOKS) {
        flush();
        return;
      }
    }
  }
}
