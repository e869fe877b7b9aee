package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Rules and reservations that no job file asks for, and that the core obeys all the same. */
class PlacementRulesTest {
  private final Rig rig = new Rig("{}").unaudited().node("a", "cpu=4").node("b", "cpu=4");

  @Test
  void aGangOnAgentsCanKeepItsMembersApart() {
    submitApart(2);
    submitApart(2);

    assertThat(rig.tables.attempts.values())
        .extracting(live -> live.attempt().node())
        .containsExactly("a", "b");
    assertThat(rig.inspect().status(2).orElseThrow().waiting().message())
        .isEqualTo("no way was found to place the gang's 2 tasks that satisfies one per node");
  }

  private void submitApart(int count) {
    JobSpec spec = JobFile.parse("{command: [work], gang: true}").jobs().getFirst();
    Constraints apart =
        new Constraints(
            null,
            List.of(),
            List.of(),
            List.of(NeighbourRule.apart("one per node", NeighbourRule.NODE, "mark")),
            List.of("mark"),
            false);
    GroupSpec group =
        new GroupSpec(
            "",
            List.of("work"),
            count,
            Resources.parse("cpu=1"),
            new TreeMap<>(),
            new TreeMap<>(),
            null,
            null,
            0,
            null,
            apart,
            null);
    rig.step(
        s ->
            s.submit(
                List.of(spec.withGroups(List.of(group))),
                new Submitter("ann", false, null),
                Map.of(),
                rig.now));
  }
}
