package dev.candor.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.Exit;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CgroupHookTest {
  @Test
  void doesNotBlameATasksLimitForTheNodesLackOfMemory() {
    var attempt =
        new Entry.Accepted(new AttemptId(1, 0, 1, 1), "boot", 0, 16L << 30, List.of(), false);
    var counters = new Counters(1.0, null, 1L << 30, 1, false, 0);
    var ending = new Ending("1.0.1-1", 0, "/", new Exit(null, 9, 1), null, counters, null, "", 0);

    Outcome outcome =
        new CgroupHook(new Cgroup(Map.of()), 0, 1).conclude(attempt, ending, Outcomes.of(ending));
    assertThat(outcome.termination()).isEqualTo(Termination.OUT_OF_MEMORY);
    assertThat(outcome.message())
        .isEqualTo(
            "killed when the node ran out of memory, not at a limit of its own: peak 1 GiB of 16 GiB");
  }
}
