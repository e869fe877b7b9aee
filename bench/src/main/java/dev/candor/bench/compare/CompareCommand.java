package dev.candor.bench.compare;

import dev.candor.bench.compare.Peers.Peer;
import dev.candor.bench.placement.Placements;
import dev.candor.bench.report.Report;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "compare",
    description = "Run Candor and its peers back to back on this machine, and print the ratios.")
public final class CompareCommand implements Callable<Integer> {
  @Option(
      names = "--only",
      paramLabel = "PART",
      split = ",",
      description = "Any of array, jobs, start, commands, memory and placement. Default: all.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(
      names = "--database",
      description = "Run the array on PostgreSQL too, in a durable instance of its own.")
  private boolean database;

  @Mixin private Workload workload = new Workload();
  @Mixin private Peers peers = new Peers();
  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException {
    report.note(
        "workload",
        "%d single jobs, then %d bursts of %d tasks on %d slots"
            .formatted(workload.singles, 1 + workload.repeats, workload.tasks, workload.slots));
    Map<Peer, JsonNode> figures = new EnumMap<>(Peer.class);
    for (Peer peer : Peer.values()) {
      if (parts.stream().anyMatch(part -> part.rivals().contains(peer))) {
        peers.measure(peer, workload).ifPresent(measured -> figures.put(peer, measured));
      }
    }
    Scorecard card = new Scorecard(report, figures);
    if (parts.contains(Part.PLACEMENT)) {
      Report.progress("Measuring candor simulate...");
      card.placement(Placements.perSecond());
    }
    if (!Set.of(Part.PLACEMENT, Part.COMMANDS).containsAll(parts)) {
      measureOneNode(card);
    }
    if (parts.contains(Part.COMMANDS)) {
      Report.progress("Measuring Candor's commands...");
      card.commands(CommandTimes.take(workload));
    }
    return report.print();
  }

  private void measureOneNode(Scorecard card) throws IOException {
    Report.progress("Measuring Candor...");
    Measurements array = Measurements.take(workload, OneNode::array, Map.of());
    if (parts.contains(Part.ARRAY)) {
      card.array(array);
    }
    if (database) {
      card.variant("Array on PostgreSQL", onPostgres(), array, 0.7);
    }
    if (parts.contains(Part.JOBS)) {
      Report.progress("Measuring Candor with separate jobs...");
      card.variant(
          "Separate jobs",
          Measurements.take(workload, OneNode::separateJobs, Map.of()),
          array,
          0.5);
    }
    if (parts.contains(Part.START)) {
      card.start(array);
    }
    if (parts.contains(Part.MEMORY)) {
      card.memory(array);
    }
  }

  private Measurements onPostgres() throws IOException {
    Report.progress("Measuring Candor on PostgreSQL...");
    try (PrivatePostgres postgres = PrivatePostgres.startDurable()) {
      return Measurements.take(
          workload, OneNode::array, postgres.environment(), "--database", postgres.newDatabase());
    }
  }
}
