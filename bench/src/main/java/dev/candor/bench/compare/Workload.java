package dev.candor.bench.compare;

import dev.candor.cli.command.Converters;
import picocli.CommandLine.Option;

/** The sizes, which Candor and the peers share. */
final class Workload {
  @Option(
      names = "--tasks",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "Tasks of /bin/true in a burst. Default: ${DEFAULT-VALUE}.")
  int tasks = 1_000;

  @Option(
      names = "--slots",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "How many run at once. Default: ${DEFAULT-VALUE}.")
  int slots = 16;

  @Option(
      names = "--singles",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description =
          "Single jobs that are timed before the bursts, and again after. Default: ${DEFAULT-VALUE}.")
  int singles = 20;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description =
          "Further bursts, whose median is Candor's warm figure. Default: ${DEFAULT-VALUE}.")
  int repeats = 7;
}
