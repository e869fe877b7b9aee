package dev.candor.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Stdout or stderr. Each call is one unbuffered write, which no other thread's can tear, and throws
 * {@link OutputFailure} if the stream is closed or full.
 */
public final class Output {
  private static final String ERASE_LINE = "\r\033[K";

  /** Where the cursor is. Two streams on one terminal share it. */
  private static final class Cursor {
    boolean midLine;
    @Nullable Output afterStatusOf;
  }

  private final OutputStream stream;
  private final int columns;
  private final boolean colour;
  private final Cursor cursor;

  /** A width of 0 columns means that the stream is no terminal. */
  public Output(OutputStream stream, int columns, boolean colour) {
    this(stream, columns, colour, new Cursor());
  }

  private Output(OutputStream stream, int columns, boolean colour, Cursor cursor) {
    this.stream = stream;
    this.columns = columns;
    this.colour = colour;
    this.cursor = cursor;
  }

  /** The process's other stream. */
  public Output beside(OutputStream other, int otherColumns) {
    return new Output(
        other, otherColumns, colour, isTerminal() && otherColumns > 0 ? cursor : new Cursor());
  }

  public boolean isTerminal() {
    return columns > 0;
  }

  public boolean hasColour() {
    return colour && isTerminal();
  }

  public int columns() {
    return columns;
  }

  /** The text, with the style's escapes where this stream shows colour. */
  public String paint(Style style, String text) {
    return hasColour() ? style.apply(text) : text;
  }

  /** Writes the text on a line of its own. The caller makes users' text printable. */
  public void line(String text) {
    synchronized (cursor) {
      write(((cursor.midLine ? "\n" : "") + text + "\n").getBytes(UTF_8));
    }
  }

  /** Writes the bytes as they are. */
  public void write(byte[] bytes) {
    if (bytes.length > 0) {
      synchronized (cursor) {
        clearStatus();
        send(bytes);
        cursor.midLine = bytes[bytes.length - 1] != '\n';
      }
    }
  }

  /** Shows a line that the next write erases; but not in a pipe, nor over an unfinished line. */
  void status(String text) {
    synchronized (cursor) {
      if (isTerminal() && !cursor.midLine) {
        // With wrapping off, the line stays one row even if the window has become narrower.
        send(("\r\033[?7l" + text + "\033[K\033[?7h").getBytes(UTF_8));
        cursor.afterStatusOf = this;
      }
    }
  }

  void clearStatus() {
    synchronized (cursor) {
      Output owner = cursor.afterStatusOf;
      if (owner != null) {
        cursor.afterStatusOf = null;
        owner.send(ERASE_LINE.getBytes(UTF_8));
      }
    }
  }

  private void send(byte[] bytes) {
    try {
      stream.write(bytes);
    } catch (IOException fault) {
      throw new OutputFailure(fault);
    }
  }
}
