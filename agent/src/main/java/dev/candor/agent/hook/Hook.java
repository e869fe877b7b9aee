package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import java.io.IOException;

/**
 * One concern around an attempt. An agent may be killed at any moment and the next one carries on,
 * so each step is safe to repeat, and none counts on this process having run the one before.
 */
interface Hook {
  /** Before the start. */
  default void prepare(Plan plan) throws LaunchFailure, IOException {}

  /**
   * For a step in a running attempt: gives the plan the same variables as before, and changes
   * nothing.
   */
  default void describe(Plan plan) throws LaunchFailure, IOException {}

  /** After the last process has gone: adds what it knows to the outcome. */
  default Outcome conclude(Entry.Accepted attempt, Ending ending, Outcome outcome) {
    return outcome;
  }

  /** Once the outcome is in the journal, even if the attempt was never prepared. */
  default void release(AttemptId id, Cgroup cgroup) throws IOException {}
}
