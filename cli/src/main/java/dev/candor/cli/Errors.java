package dev.candor.cli;

import dev.candor.agent.AgentFailure;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Advice;
import dev.candor.cli.terminal.OutputFailure;
import dev.candor.client.ClientException;
import dev.candor.model.text.Words;
import dev.candor.server.StartFailure;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ends a command early into a sentence and an exit code. */
final class Errors {
  /** What a shell reports for any program that SIGPIPE ends. */
  private static final int CLOSED_PIPE = 141;

  private Errors() {}

  static int report(Throwable fault, Context context) {
    try {
      return describe(fault, context);
    } catch (OutputFailure _) {
      return ExitCode.SOFTWARE;
    }
  }

  private static int describe(Throwable fault, Context context) {
    switch (fault) {
      case ParameterException usage -> {
        context.complain(usage(usage));
        context
            .err()
            .line(
                "Run '%s --help' for examples and options."
                    .formatted(usage.getCommandLine().getCommandSpec().qualifiedName()));
        return ExitCode.USAGE;
      }
      case OutputFailure output when output.isClosedPipe() -> {
        return CLOSED_PIPE;
      }
      case OutputFailure _ -> context.complain("cannot write the output: " + fault.getMessage());
      case Failure failure when failure.isPlaced() ->
          context.err().line(Words.printable(String.valueOf(fault.getMessage())));
      case Failure _, StartFailure _, AgentFailure _ ->
          context.complain(String.valueOf(fault.getMessage()));
      case ClientException request -> context.complain(Advice.on(request));
      case OutOfMemoryError _ ->
          context.complain("Java ran out of memory; allow more, as in CANDOR_JAVA_OPTS=-Xmx8g");
      default ->
          context.complain(
              "this is a bug in Candor; please report it: "
                  + fault
                  + Arrays.stream(fault.getStackTrace())
                      .filter(frame -> frame.getClassName().startsWith("dev.candor."))
                      .findFirst()
                      .map(frame -> " in " + frame.getFileName() + ":" + frame.getLineNumber())
                      .orElse(""));
    }
    return ExitCode.SOFTWARE;
  }

  private static String usage(ParameterException fault) {
    if (fault instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      CommandLine command = fault.getCommandLine();
      String word = unmatched.getUnmatched().getFirst();
      if (word.startsWith("-")) {
        String option = word.split("=", 2)[0];
        return "unknown option "
            + Words.quote(option)
            + guess(option, command.getCommandSpec().optionsMap().keySet());
      }
      return command.getSubcommands().isEmpty()
          ? Words.quote(word) + " is one argument too many"
          : "unknown command " + Words.quote(word) + guess(word, command.getSubcommands().keySet());
    }
    // The parser stutters when it refuses a KEY=VALUE.
    String message = String.valueOf(fault.getMessage()).replace("option option", "option");
    return message.substring(0, 1).toLowerCase(Locale.ROOT) + message.substring(1);
  }

  /** A far one would only mislead. */
  private static String guess(String wrong, Collection<String> valid) {
    return Words.near(wrong, valid)
        .map(word -> "; did you mean " + Words.quote(word) + "?")
        .orElse("");
  }
}
