package dev.candor.cli.jobs;

import dev.candor.cli.jobs.FlagDocument.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for what can be set when a job is submitted, and changed later. */
final class RequestFlags {
  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "The queue's full name, such as lab.vision. It must have no queues beneath it.")
  private @Nullable String queue;

  @Option(
      names = "--cpu",
      paramLabel = "CORES",
      description = "CPUs for each task: 2, 0.5 or 500m. A new job's default: 1.")
  private @Nullable String cpu;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "Memory for each task: 512Mi or 16G.")
  private @Nullable String memory;

  @Option(
      names = "--gpu",
      paramLabel = "N",
      description = "GPUs for each task: whole devices, or a part of one.")
  private @Nullable String gpu;

  @Option(
      names = "--resource",
      paramLabel = "NAME=AMOUNT",
      split = ",",
      hideParamSyntax = true,
      description = "Any other resource, for each task. Repeatable.")
  private Map<String, String> resources = new LinkedHashMap<>();

  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      description = "How long each attempt of a task may run: 90s, 1h30m or 2d.")
  private @Nullable String timeLimit;

  @Option(
      names = "--priority",
      paramLabel = "N",
      description = "Higher goes first among your jobs in the queue. A new job's default: 0.")
  private @Nullable String priority;

  @Option(
      names = "--max-parallel",
      paramLabel = "N",
      description = "The most tasks that run at once.")
  private @Nullable String maxParallel;

  @Option(
      names = "--node-selector",
      paramLabel = "KEY=VALUE",
      split = ",",
      hideParamSyntax = true,
      description = "Run only on nodes with this label. Repeatable.")
  private Map<String, String> nodeSelector = new LinkedHashMap<>();

  boolean selectsNodes() {
    return !nodeSelector.isEmpty();
  }

  void addTo(FlagDocument job) {
    job.put("--queue", queue);
    job.put("--time-limit", timeLimit);
    job.put("--priority", priority);
    job.put("--max-parallel", maxParallel);
    List<Entry> amounts =
        new ArrayList<>(
            List.of(
                new Entry("--cpu", "cpu", cpu),
                new Entry("--memory", "memory", memory),
                new Entry("--gpu", "gpu", gpu)));
    amounts.addAll(FlagDocument.entries("--resource", resources));
    job.putAll("resources", amounts);
    job.putAll("node_selector", FlagDocument.entries("--node-selector", nodeSelector));
  }
}
