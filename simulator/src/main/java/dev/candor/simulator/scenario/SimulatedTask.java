package dev.candor.simulator.scenario;

import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one task behaves, and where it stands when the clock starts.
 *
 * @param runs in order, and the last repeats; with none, it behaves as its job says
 * @param ended how it had ended for good
 * @param failures the retries that it had spent
 */
public record SimulatedTask(
    List<Run> runs, @Nullable Termination ended, int failures, @Nullable Running running) {
  /** A task like the rest of its job, that has not begun. */
  public static final SimulatedTask PLAIN = new SimulatedTask(List.of(), null, 0, null);

  /**
   * Work that leads to an end of the task's own. It may take several attempts, if they are stopped.
   *
   * @param runsFor or {@link Scenario#NEVER}
   * @param lingers how long its room stays taken after the end
   * @param checkpoints ascending: the amounts of work at which it saves its progress
   */
  public record Run(long runsFor, Termination ends, long lingers, List<Long> checkpoints) {
    /**
     * Whether a run can end so: by success, by the task's own fault, or by asking for a requeue.
     */
    public static boolean canEndAs(Termination termination) {
      return termination == Termination.SUCCEEDED
          || termination == Termination.REQUEUED
          || termination.spendsRetry();
    }
  }

  /**
   * An attempt that is under way.
   *
   * @param holds null means its request
   */
  public record Running(
      String node, long since, @Nullable Resources holds, List<Integer> devices) {}

  public boolean hasBegun() {
    return ended != null || failures > 0 || running != null;
  }
}
