package dev.candor.cli.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for which nodes a job's tasks take, and how many. */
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

  @Option(
      names = "--topology",
      paramLabel = "WISH",
      description =
          "Keep a gang under one value of a node label: within=rack, or prefer=rack[,wait=30m].")
  private @Nullable String topology;

  @Option(
      names = "--ramp",
      description = "One task at first, and twice as many after each success or first checkpoint.")
  private boolean ramp;

  void addTo(FlagDocument job) {
    job.put("--topology", topology);
    job.put("--ramp", ramp ? "true" : null);
    job.put("--one-per-node", onePerNode ? "true" : null);
    job.put("--exclusive", exclusive ? "true" : null);
    job.put("--avoid-nodes", avoid);
    job.put("--only-nodes", only);
  }
}
