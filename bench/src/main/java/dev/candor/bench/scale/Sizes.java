package dev.candor.bench.scale;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import picocli.CommandLine.Option;

/** How large a run is. The targets are for the defaults. */
final class Sizes {
  @Option(names = "--nodes", converter = Converters.FromOne.class, description = "Default: 10000.")
  int nodes = 10_000;

  @Option(
      names = "--connections",
      converter = Converters.FromOne.class,
      description =
          "How many nodes stay connected, each with a file descriptor here and in the server. The others join and fall silent, under a node_timeout of a day. Default: all.")
  int connections = Integer.MAX_VALUE;

  @Option(
      names = "--jobs",
      converter = Converters.FromOne.class,
      description = "How many wait. Costs are compared with those at a tenth. Default: 1000000.")
  int jobs = 1_000_000;

  @Option(names = "--users", converter = Converters.FromOne.class, description = "Default: 1000.")
  int users = 1_000;

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description = "The most that the server's heap may grow to. Default: 4Gi.")
  long heapBytes = 4L << 30;

  @Option(
      names = "--seconds",
      converter = Converters.FromOne.class,
      description = "How long each measurement may take. Default: 5.")
  int seconds = 5;

  void check() {
    if (users < 2 || jobs < 10 || nodes < 10) {
      throw new Failure("the least sizes are 2 users, 10 jobs and 10 nodes");
    }
  }
}
