package dev.candor.bench;

import dev.candor.bench.compare.CompareCommand;
import dev.candor.bench.federation.FederationCommand;
import dev.candor.bench.history.HistoryCommand;
import dev.candor.bench.limits.LimitsCommand;
import dev.candor.bench.micro.MicroCommand;
import dev.candor.bench.order.OrderCommand;
import dev.candor.bench.packing.PackingCommand;
import dev.candor.bench.scale.ScaleCommand;
import dev.candor.bench.sick.SickCommand;
import dev.candor.bench.steps.StepsCommand;
import dev.candor.bench.varied.VariedCommand;
import dev.candor.cli.command.Failure;
import dev.candor.client.ClientException;
import dev.candor.model.document.InvalidInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** What {@code bench/run} starts. */
@Command(
    name = "bench/run",
    description =
        "Measure Candor. Exits 0 if every target holds, 3 if one is missed, 1 on a fault.",
    subcommands = {
      CompareCommand.class,
      ScaleCommand.class,
      VariedCommand.class,
      HistoryCommand.class,
      LimitsCommand.class,
      StepsCommand.class,
      FederationCommand.class,
      PackingCommand.class,
      OrderCommand.class,
      SickCommand.class,
      MicroCommand.class,
    })
public final class Bench {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Bench::explain)
            .execute(arguments));
  }

  private static int explain(Exception fault, CommandLine command, ParseResult parsed)
      throws Exception {
    String sentence =
        switch (fault) {
          case Failure _, ClientException _, InvalidInput _ -> fault.getMessage();
          case IOException _, UncheckedIOException _ -> fault.toString();
          default -> throw fault;
        };
    command.getErr().println("bench: " + sentence);
    return ExitCode.SOFTWARE;
  }
}
