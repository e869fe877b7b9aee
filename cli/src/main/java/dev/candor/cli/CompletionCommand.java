package dev.candor.cli;

import dev.candor.cli.command.Context;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "completion",
    header = "source <(candor completion)",
    description = "Print a script that completes commands and flags in bash and zsh.")
final class CompletionCommand implements Callable<Integer> {
  /** The constants of an enum, which users know in small letters. */
  private static final Pattern CHOICES = Pattern.compile("_args=\\([A-Z_\" ]+\\)");

  private final Context context = Context.ofCommand();

  @Override
  public Integer call() {
    String script =
        AutoComplete.bash("candor", Commands.parser(context, ""))
            // The parser takes a FILE that may be "-" for mere text, and would offer no files.
            .replace("compopt +o default", "compopt -o default");
    context
        .out()
        .line(CHOICES.matcher(script).replaceAll(list -> list.group().toLowerCase(Locale.ROOT)));
    return ExitCode.OK;
  }
}
