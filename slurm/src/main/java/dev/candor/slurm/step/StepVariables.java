package dev.candor.slurm.step;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.resource.ThreadVariables;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.command.Exports;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.node.NodePlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the tasks of one step find in their environment. */
record StepVariables(Allocation allocation, StepRequest request, StepLayout layout, int step) {
  /** Those of an outer step, or of the script, that would mislead. */
  private static final Pattern STALE =
      Pattern.compile(
          "SLURM_(STEP_GPUS|GPUS_ON_NODE)|PMI_(FD|(CONTROL_)?PORT|ID|RANK|SIZE)|_|SHLVL");

  /** Those of all. Slurm's own always go along. */
  Map<String, String> common(Map<String, String> callers, Options options) {
    Exports exports =
        options
            .as("export", list -> Exports.parse(list, callers))
            .orElseGet(() -> new Exports(true, new TreeMap<>()));
    Map<String, String> env = new HashMap<>(callers);
    env.keySet()
        .removeIf(
            name ->
                NodePlan.isNodes(name, callers)
                    || STALE.matcher(name).matches()
                    || !(exports.all() || name.startsWith("SLURM")));
    env.putAll(exports.named());
    String tasks = Integer.toString(layout.tasks());
    String nodes = Integer.toString(layout.parts().size());
    String perNode =
        Amounts.repeated(layout.parts().stream().map(part -> part.ranks().size()).toList());
    if (!options.has("preserve-env")) {
      env.putAll(
          Map.of(
              "SLURM_NTASKS",
              tasks,
              "SLURM_NPROCS",
              tasks,
              "SLURM_NNODES",
              nodes,
              "SLURM_TASKS_PER_NODE",
              perNode));
    }
    env.putAll(
        Map.of(
            "SLURM_STEP_ID",
            Integer.toString(step),
            "SLURM_STEPID",
            Integer.toString(step),
            "SLURM_STEP_NUM_TASKS",
            tasks,
            "SLURM_STEP_NUM_NODES",
            nodes,
            "SLURM_STEP_TASKS_PER_NODE",
            perNode,
            "SLURM_STEP_NODELIST",
            Hostlist.compress(
                layout.parts().stream().map(part -> allocation.nodes().get(part.node())).toList()),
            "SLURM_LAUNCH_NODE_IPADDR",
            allocation.addresses().isEmpty() ? "127.0.0.1" : allocation.addresses().getFirst()));
    options.text("job-name").ifPresent(name -> env.put("SLURM_JOB_NAME", name));
    env.putIfAbsent("SLURM_JOB_USER", System.getProperty("user.name"));
    for (String name : List.of("cpus-per-task", "ntasks-per-node")) {
      request.options().text(name).ifPresent(value -> env.put(Options.variable(name), value));
    }
    return env;
  }

  /** Those of the task at this place on the step's node with this number. */
  Map<String, String> ofTask(int nodeId, int local) {
    StepLayout.Part part = layout.parts().get(nodeId);
    Map<String, String> env =
        new HashMap<>(
            Map.of(
                "SLURM_PROCID",
                part.ranks().get(local).toString(),
                "SLURM_LOCALID",
                Integer.toString(local),
                "SLURM_NODEID",
                Integer.toString(nodeId),
                "SLURMD_NODENAME",
                allocation.nodes().get(part.node()),
                "SLURM_CPUS_ON_NODE",
                Integer.toString(part.cpus()),
                "SLURM_GTIDS",
                part.ranks().stream().map(Object::toString).collect(Collectors.joining(","))));
    if (!part.gpus().isEmpty()) {
      env.put("SLURM_GPUS_ON_NODE", Integer.toString(part.gpus().size()));
    }
    return env;
  }

  /**
   * Shares the cores among the tasks, where no user has said how many threads to start. The number
   * never rises, since a script may have set it to just what it was.
   */
  Map<String, String> threads(int nodeId, Map<String, String> callers, Map<String, String> common) {
    StepLayout.Part part = layout.parts().get(nodeId);
    int share = Math.max(1, part.cpus() / part.ranks().size());
    String before = callers.getOrDefault(ThreadVariables.COUNT, "");
    String count =
        Integer.toString(
            before.matches("[1-9]\\d{0,8}") ? Math.min(share, Integer.parseInt(before)) : share);
    List<String> ours =
        ThreadVariables.untouched(callers).stream()
            .filter(name -> common.getOrDefault(name, before).equals(before))
            .toList();
    Map<String, String> env = new HashMap<>();
    ours.forEach(name -> env.put(name, count));
    env.put(ThreadVariables.COUNT, count);
    env.put(ThreadVariables.OURS, String.join(" ", ours));
    return env;
  }

  /** For the names of files. */
  Map<String, String> symbols(Map<String, String> env) {
    return Map.of(
        "j",
        allocation.id(),
        "J",
        allocation.id() + "." + step,
        "s",
        Integer.toString(step),
        "A",
        env.getOrDefault("SLURM_ARRAY_JOB_ID", allocation.id()),
        "a",
        env.getOrDefault("SLURM_ARRAY_TASK_ID", "4294967294"),
        "u",
        System.getProperty("user.name"),
        "x",
        env.getOrDefault("SLURM_JOB_NAME", ""));
  }
}
