package dev.candor.cli;

import dev.candor.cli.command.Context;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "completion",
    header = "source <(candor completion)",
    description = "Print a script that completes commands and flags in bash and zsh.")
final class CompletionCommand implements Callable<Integer> {
  private final Context context;

  CompletionCommand(Context context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    context.out().line(AutoComplete.bash("candor", Main.parser(context, "")));
    return ExitCode.OK;
  }
}
