package dev.candor.cli.terminal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;

/** Stdout or stderr took no more bytes. */
public final class OutputFailure extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  OutputFailure(IOException cause) {
    super(cause.getMessage(), cause);
  }

  /** Whether the reader has simply had enough, as {@code head} does. */
  public boolean isClosedPipe() {
    return "Broken pipe".equals(getMessage()) || localWordsForClosedPipe().equals(getMessage());
  }

  /** Java gives no error number, and the system's message is in the user's language. */
  private static String localWordsForClosedPipe() {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return "";
    } catch (IOException fault) {
      return String.valueOf(fault.getMessage());
    }
  }
}
