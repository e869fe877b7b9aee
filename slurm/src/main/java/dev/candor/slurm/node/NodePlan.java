package dev.candor.slurm.node;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one node runs of a step.
 *
 * @param step such as 41.0
 * @param env without what is the node's own
 * @param limits the commands of bash that set the caller's
 * @param labelWidth 0 for no labels
 * @param pmix the name under which the ranks' variables for Open MPI will appear
 */
public record NodePlan(
    String node,
    String step,
    List<Rank> ranks,
    Map<String, String> env,
    String folder,
    String limits,
    int labelWidth,
    boolean unbuffered,
    boolean append,
    @Nullable String pmix) {
  /** A stream that goes through srun. */
  public static final String SRUN = "srun";

  /** srun's very own, as with a terminal. */
  public static final String INHERITED = "inherited";

  public static final String NOWHERE = "/dev/null";

  /**
   * One task. Each stream is {@link #SRUN}, {@link #INHERITED} or a whole path.
   *
   * @param gpus their places among the job's on this node
   */
  public record Rank(
      int id,
      List<String> command,
      Map<String, String> env,
      List<Integer> gpus,
      String stdin,
      String stdout,
      String stderr) {}

  /** Whether a variable speaks of the attempt on one node, and so stays there. */
  public static boolean isNodes(String name, Map<String, String> env) {
    return name.startsWith("CANDOR_")
        || (name.equals("TMPDIR") && Objects.equals(env.get(name), env.get("CANDOR_TMPDIR")));
  }
}
