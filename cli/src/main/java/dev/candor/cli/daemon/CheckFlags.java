package dev.candor.cli.daemon;

import dev.candor.agent.check.CheckOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a node is checked. */
final class CheckFlags {
  @Option(
      names = "--health-check",
      paramLabel = "PROGRAM",
      description =
          "A program that checks the node. If it exits non-zero, the node is out of service, with its first line of output as the reason.")
  private @Nullable String healthCheck;

  @Option(
      names = "--health-interval",
      paramLabel = "D",
      description = "The time between checks. They also run when a task fails. Default: 30s.")
  private Duration interval = CheckOptions.DEFAULT.interval();

  @Option(
      names = "--health-timeout",
      paramLabel = "D",
      description = "A check that takes longer has failed. Default: 30s.")
  private Duration timeout = CheckOptions.DEFAULT.timeout();

  @Option(
      names = "--shared-folder",
      paramLabel = "DIR",
      description =
          "A folder that must be reachable, in addition to the mounted network folders. Repeatable.")
  private List<Path> sharedFolders = new ArrayList<>();

  @Option(
      names = "--prolog",
      paramLabel = "PROGRAM",
      description = "Runs before each attempt. If it fails, the node is out of service.")
  private @Nullable String prolog;

  @Option(
      names = "--epilog",
      paramLabel = "PROGRAM",
      description = "Runs after each attempt. If it fails, the node is out of service.")
  private @Nullable String epilog;

  @Option(
      names = "--prolog-timeout",
      paramLabel = "D",
      description = "A prolog or an epilog that takes longer has failed. Default: 2m.")
  private Duration prologTimeout = CheckOptions.DEFAULT.prologTimeout();

  CheckOptions options() {
    return new CheckOptions(
        healthCheck, interval, timeout, List.copyOf(sharedFolders), prolog, epilog, prologTimeout);
  }
}
