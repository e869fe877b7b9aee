package dev.candor.cli.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.model.step.StepMessage;
import java.io.IOException;
import java.util.stream.Stream;

/** The terminal on this process's stdin, by way of stty. */
public final class LocalTerminal {
  private static final StepMessage.Resize USUAL = new StepMessage.Resize(80, 24);

  private LocalTerminal() {}

  /** Whether a step can have all of the terminal: it would swallow a redirection. */
  public static boolean isWhole(Context context) {
    return context.readsTerminal() && Boolean.getBoolean("candor.output.terminal");
  }

  static StepMessage.Resize size(Context context) {
    String[] numbers = (context.readsTerminal() ? stty("size") : "").split(" ", -1);
    return numbers.length == 2 && !numbers[0].equals("0")
        ? new StepMessage.Resize(Integer.parseInt(numbers[1]), Integer.parseInt(numbers[0]))
        : USUAL;
  }

  /** Passes every key on as it is, Ctrl-C too. Returns the modes to restore. */
  static String makeRaw() {
    String modes = stty("-g");
    stty("raw", "-echo", "-iexten");
    return modes;
  }

  static void restore(String modes) {
    stty(modes);
  }

  /** Empty once the terminal has gone. */
  private static String stty(String... arguments) {
    try {
      Process stty =
          new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String answer = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
      stty.onExit().join();
      return answer;
    } catch (IOException fault) {
      throw Failure.cannot("run", "stty", fault);
    }
  }
}
