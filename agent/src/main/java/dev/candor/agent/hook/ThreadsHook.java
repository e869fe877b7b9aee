package dev.candor.agent.hook;

import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import dev.candor.model.resource.ThreadVariables;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells a task how many threads to start. Left to itself, a library starts one for every core. */
record ThreadsHook() implements Hook {
  private static final Pattern LAUNCHER = Pattern.compile("(.*/)?(mpirun|mpiexec)(\\..*)?");

  @Override
  public void prepare(Plan plan) {
    describe(plan);
  }

  @Override
  public void describe(Plan plan) {
    Launch launch = plan.launch;
    if (launch.resources().get(Resources.CPU) == 0) {
      return;
    }
    Map<String, String> inherited = launch.image() == null ? plan.submittersVariables() : Map.of();
    List<String> ours =
        ThreadVariables.NAMES.stream()
            .filter(name -> !launch.env().containsKey(name) && !inherited.containsKey(name))
            .toList();
    String count = Long.toString(count(launch));
    ours.forEach(name -> plan.jobVariables.put(name, count));
    plan.jobVariables.put(ThreadVariables.COUNT, count);
    plan.jobVariables.put(ThreadVariables.OURS, String.join(" ", ours));
  }

  /** Ranks inherit the number, and by custom there is one for each GPU, or else for each core. */
  private static long count(Launch launch) {
    long cores = Math.ceilDiv(launch.resources().get(Resources.CPU), Resources.WHOLE);
    if (!launch.devices().isEmpty()) {
      return Math.max(1, cores / launch.devices().size());
    }
    boolean startsRanks =
        launch.env().containsKey("CANDOR_PEERS")
            || LAUNCHER.matcher(launch.command().getFirst()).matches();
    return startsRanks ? 1 : cores;
  }
}
