package dev.candor.slurm.request;

import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.command.Options;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The variables of a job that follow from its options. The supervisor sets the rest. */
final class JobVariables {
  private JobVariables() {}

  static Map<String, String> of(Options options, Layout layout) {
    Map<String, String> env = new TreeMap<>();
    Stream.of("SLURM_JOB_NUM_NODES", "SLURM_NNODES")
        .forEach(name -> env.put(name, Integer.toString(layout.shares().size())));
    if (layout.counted()) {
      Stream.of("SLURM_NTASKS", "SLURM_NPROCS")
          .forEach(name -> env.put(name, Long.toString(layout.tasks())));
      env.put(
          "SLURM_TASKS_PER_NODE",
          Amounts.repeated(layout.shares().stream().map(Layout.Share::tasks).toList()));
    }
    for (String name :
        List.of(
            "ntasks-per-node",
            "ntasks-per-gpu",
            "ntasks-per-core",
            "ntasks-per-socket",
            "cpus-per-task",
            "cpus-per-gpu",
            "gpus",
            "gpus-per-node",
            "gpus-per-task",
            "gpu-bind",
            "distribution")) {
      options.text(name).ifPresent(value -> env.put(Options.variable(name), value.strip()));
    }
    if (options.has("overcommit")) {
      env.put("SLURM_OVERCOMMIT", "1");
    }
    Sizes.memoryOption(options)
        .filter(option -> option.as(SlurmUnits::memory) > 0)
        .ifPresent(
            option ->
                env.put(
                    option.name().equals("mem")
                        ? "SLURM_MEM_PER_NODE"
                        : Options.variable(option.name()),
                    Long.toString(Math.ceilDiv(option.as(SlurmUnits::memory), Amounts.MEBIBYTE))));
    return env;
  }
}
