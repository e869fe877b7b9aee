package dev.candor.slurm.node;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;

/** Writes to each of several readers, for as long as any still reads. */
public final class Broadcast extends OutputStream {
  private final Supplier<List<OutputStream>> readers;

  /** A reader that has gone is taken off the list. */
  public Broadcast(Supplier<List<OutputStream>> readers) {
    this.readers = readers;
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    List<OutputStream> open = readers.get();
    for (OutputStream reader : List.copyOf(open)) {
      try {
        reader.write(bytes, offset, length);
        reader.flush();
      } catch (IOException _) {
        open.remove(reader);
      }
    }
    if (open.isEmpty()) {
      throw new EOFException("no task reads any more");
    }
  }

  @Override
  public void close() {
    for (OutputStream reader : readers.get()) {
      try {
        reader.close();
      } catch (IOException _) {
        // It had stopped reading.
      }
    }
  }

  /** Passes all of the input on, and then its end, on a thread of its own. */
  public static void feed(InputStream from, OutputStream to) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try (to) {
                from.transferTo(to);
              } catch (IOException _) {
                // The tasks have ended, or srun has.
              }
            });
  }
}
