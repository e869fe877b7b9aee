package dev.candor.model.protocol;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.resource.Resources;
import dev.candor.model.resource.ThreadVariables;
import dev.candor.model.task.Warn;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An order to run an attempt. It may be repeated; the id makes that harmless.
 *
 * @param submitter with no folder, the task runs in a scratch folder
 * @param env the job's variables and Candor's own, but for those that only the node knows
 * @param workdir a relative one starts from the submitter's folder
 * @param timeLimitMillis counted and enforced by the agent, so that it holds while the server is
 *     away
 * @param cleanEnv whether only the umask and limits of the submitter's inheritance apply
 * @param output the file for all that it writes; a relative one starts from its folder
 */
public record Launch(
    AttemptId id,
    Submitter submitter,
    List<String> command,
    SortedMap<String, String> env,
    @Nullable String workdir,
    Resources resources,
    List<Integer> devices,
    @Nullable Long timeLimitMillis,
    long graceMillis,
    @Nullable String image,
    OnDisconnect onDisconnect,
    boolean cleanEnv,
    @Nullable String output,
    @Nullable Warn warn) {
  private static final Pattern LAUNCHER = Pattern.compile("(.*/)?(mpirun|mpiexec)(\\..*)?");

  /** The {@link ThreadVariables} to add, given the names of those that the task inherits. */
  public Map<String, String> threadVariables(Set<String> inherited) {
    if (resources.get(Resources.CPU) == 0) {
      return Map.of();
    }
    List<String> ours =
        ThreadVariables.NAMES.stream()
            .filter(name -> !env.containsKey(name) && !inherited.contains(name))
            .toList();
    String count = Long.toString(threads());
    Map<String, String> variables = new TreeMap<>();
    ours.forEach(name -> variables.put(name, count));
    variables.put(ThreadVariables.COUNT, count);
    variables.put(ThreadVariables.OURS, String.join(" ", ours));
    return variables;
  }

  /** Ranks inherit the number, and by custom there is one for each GPU, or else for each core. */
  private long threads() {
    long cores = Math.ceilDiv(resources.get(Resources.CPU), Resources.WHOLE);
    if (!devices.isEmpty()) {
      return Math.max(1, cores / devices.size());
    }
    boolean startsRanks =
        env.containsKey("CANDOR_PEERS") || LAUNCHER.matcher(command.getFirst()).matches();
    return startsRanks ? 1 : cores;
  }
}
