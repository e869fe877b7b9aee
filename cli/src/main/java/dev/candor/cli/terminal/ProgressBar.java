package dev.candor.cli.terminal;

import dev.candor.model.text.Words;

/** One line that is redrawn in place on a terminal, and is absent from a pipe. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 20;

  private final Output output;

  public ProgressBar(Output output) {
    this.output = output;
  }

  /** Draws the bar, filled to a fraction from 0 to 1, and the text after it. */
  public void show(double fraction, String text) {
    int filled = Math.clamp((long) (fraction * WIDTH), 0, WIDTH);
    output.status(
        output.paint(Style.GREEN, "█".repeat(filled))
            + output.paint(Style.DIM, "░".repeat(WIDTH - filled))
            + " "
            + Words.printable(text));
  }

  /** Erases it. */
  @Override
  public void close() {
    output.clearStatus();
  }
}
