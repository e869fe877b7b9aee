package dev.candor.cli.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for which nodes a job's tasks take. */
final class PlaceFlags {
  @Option(names = "--one-per-node", description = "No two of its tasks share a node.")
  private boolean onePerNode;

  @Option(names = "--exclusive", description = "Each task takes a whole node.")
  private boolean exclusive;

  @Option(
      names = "--avoid-nodes",
      paramLabel = "NODE",
      split = ",",
      hideParamSyntax = true,
      description = "Never on this node. Repeatable.")
  private @Nullable List<String> avoid;

  @Option(
      names = "--only-nodes",
      paramLabel = "NODE",
      split = ",",
      hideParamSyntax = true,
      description = "Only on these nodes. Repeatable.")
  private @Nullable List<String> only;

  void addTo(FlagDocument job) {
    job.put("--one-per-node", onePerNode ? "true" : null);
    job.put("--exclusive", exclusive ? "true" : null);
    job.put("--avoid-nodes", avoid);
    job.put("--only-nodes", only);
  }
}
