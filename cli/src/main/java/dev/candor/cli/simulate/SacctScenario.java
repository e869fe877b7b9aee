package dev.candor.cli.simulate;

import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Times;
import dev.candor.importers.slurm.PastSlurmJob;
import dev.candor.importers.slurm.SacctLog;
import dev.candor.model.config.Config;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.simulator.replay.NewNodes;
import dev.candor.simulator.scenario.Background;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedNodes;
import dev.candor.simulator.scenario.SwfLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Makes a scenario of a Slurm site's history, which tells of jobs but not of the nodes. */
record SacctScenario(SacctLog log, List<NewNodes> nodes) {
  Config queueForEachPartition() {
    Map<String, Map<String, String>> queues = new TreeMap<>();
    log.jobs().forEach(job -> queues.put(queueName(job), Map.of()));
    return Config.parse(Json.MAPPER.writeValueAsString(Map.of("queues", queues)));
  }

  private static String queueName(PastSlurmJob job) {
    return job.labels()
        .getOrDefault(PastSlurmJob.PARTITION, Config.DEFAULT_QUEUE)
        .replaceAll("[^\\p{L}\\p{N}_-]", "_");
  }

  /** A job goes to the leaf that is named as its partition, or else by the placement rules. */
  Scenario under(Config config) {
    Set<String> leaves =
        config
            .allQueues()
            .filter(queue -> queue.queues().isEmpty())
            .map(QueueConfig::path)
            .collect(Collectors.toSet());
    long first = log.jobs().getFirst().ready();
    List<SimulatedJob> jobs = log.jobs().stream().map(job -> job(job, first, leaves)).toList();
    return new Scenario(
        config,
        cluster(),
        jobs,
        List.of(),
        Scenario.NEVER,
        log.skipped(),
        0,
        Background.NONE,
        true);
  }

  /** What to compare the report with, and what it rests on. */
  List<String> remarks() {
    LongSummaryStatistics waits =
        log.jobs().stream().mapToLong(job -> job.started() - job.ready()).summaryStatistics();
    String real =
        "Under Slurm, the wait to start was: mean %s, longest %s."
            .formatted(Times.seconds(waits.getAverage()), Times.seconds((double) waits.getMax()));
    return nodes.isEmpty()
        ? List.of(
            real,
            "The cluster is taken to be one node with the most that was ever in use: "
                + Quantities.words(log.peak())
                + ". Give the real ones with --nodes for a fair comparison.")
        : List.of(real);
  }

  private List<NodeSpec> cluster() {
    if (nodes.isEmpty()) {
      try {
        return List.of(SimulatedNodes.of("cluster", log.peak(), new TreeMap<>(), true));
      } catch (IllegalArgumentException _) {
        throw new Failure(
            "this cluster is too large to pass for one node; give its nodes with --nodes");
      }
    }
    if (nodes.stream().mapToLong(NewNodes::count).sum() > ScenarioFile.MAX_NODES) {
      throw new Failure(
          "--nodes gives more than the limit of " + ScenarioFile.MAX_NODES + " nodes");
    }
    List<NodeSpec> all = new ArrayList<>();
    for (NewNodes some : nodes) {
      if (!(some instanceof NewNodes.Offering offer)) {
        throw new Failure("--nodes needs what each node offers, like 40:cpu=64,memory=256Gi");
      }
      for (int i = 0; i < offer.count(); i++) {
        all.add(SimulatedNodes.of("node-" + all.size(), offer.resources(), offer.labels(), true));
      }
    }
    return all;
  }

  /** On real nodes, a job of several is a gang with an even part on each. */
  private SimulatedJob job(PastSlurmJob job, long first, Set<String> leaves) {
    int parts = nodes.isEmpty() ? 1 : Math.min(job.nodes(), JobReader.MAX_GANG);
    Map<String, Long> part = new TreeMap<>();
    job.resources()
        .forEach(
            (name, amount) -> {
              long unit = name.equals(Resources.GPU) ? Resources.WHOLE : 1;
              part.put(name, Math.ceilDiv(amount, parts * unit) * unit);
            });
    GroupSpec tasks =
        new GroupSpec(
            "",
            List.of(),
            parts,
            Resources.of(part),
            Collections.emptySortedMap(),
            Collections.emptySortedMap(),
            null,
            job.timeLimit(),
            0,
            null);
    JobSpec spec =
        new JobSpec(
            job.id(),
            leaves.contains(queueName(job)) ? queueName(job) : null,
            List.of(tasks),
            List.of(),
            job.labels(),
            parts > 1 ? SwfLog.NO_DELAYS.with("gang", true) : SwfLog.NO_DELAYS,
            null);
    return new SimulatedJob(
        job.line(),
        (job.ready() - first) * 1_000,
        job.user(),
        spec,
        job.ran() * 1_000,
        job.failed() ? 1 : 0,
        0,
        Scenario.NEVER,
        Collections.emptySortedMap());
  }
}
