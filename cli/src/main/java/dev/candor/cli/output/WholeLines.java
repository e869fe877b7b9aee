package dev.candor.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.terminal.Output;
import java.io.ByteArrayOutputStream;

/** Passes on only whole lines, so that those of several tasks never tear each other. */
public final class WholeLines implements Sink {
  /** A longer line is broken, or output with no newlines would fill the memory. */
  private static final int LONGEST_LINE = 1 << 20;

  private final Output output;
  private final byte[] prefix;
  private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

  public WholeLines(Output output, String prefix) {
    this.output = output;
    this.prefix = prefix.getBytes(UTF_8);
  }

  @Override
  public void accept(byte[] bytes) {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        lines.writeBytes(prefix);
        lines.writeBytes(unfinished.toByteArray());
        lines.write(bytes, start, i + 1 - start);
        unfinished.reset();
        start = i + 1;
      }
    }
    unfinished.write(bytes, start, bytes.length - start);
    output.write(lines.toByteArray());
    if (unfinished.size() > LONGEST_LINE) {
      end();
    }
  }

  @Override
  public void end() {
    if (unfinished.size() > 0) {
      accept(new byte[] {'\n'});
    }
  }
}
