package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.NodeCause;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobChange;
import dev.candor.model.state.LiveState;
import dev.candor.model.window.WindowView;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowsTest {
  private final Rig rig = Rig.withNode("{}", "cpu=2");

  @Test
  void theSentenceNamesTheWindowAndWhatIsLackingElsewhere() {
    rig.window("nodes: [n], from: 1h, for: 2h, users: [bob], reason: a course")
        .submit("endless", "");
    assertThat(rig.standing("endless"))
        .isEqualTo(
            "window: with no time limit, it would run into window w1 (a course), which sets n aside for bob from 1970-01-01T01:00:00Z (in 1h) until 1970-01-01T03:00:00Z (in 3h)");

    rig.node("m", "cpu=1").submit("long", "time_limit: 2h");
    assertThat(rig.standing("long"))
        .startsWith("window: it would run into window w1")
        .endsWith("; elsewhere, it needs 1 CPU, but the one node that it can use has no CPUs free");
    assertThat(rig.why("long").nodes())
        .containsOnly(Map.entry(NodeCause.WINDOW, 1), Map.entry(NodeCause.BUSY, 1));

    rig.submitAs("bob", "class", "count: 2");
    assertThat(rig.standing("long"))
        .startsWith("resources: ")
        .endsWith("; on other nodes it would run into window w1");
  }

  @Test
  void aWindowThatOpenedWhileNoServerRanStopsWhatIsLeft() {
    rig.submit("old", "").window("nodes: [n], from: 1h, for: 2h, reason: new disks").restart("90m");

    assertThat(rig.stopping())
        .extracting(LiveState.LiveAttempt::stop)
        .containsExactly(
            new Stop(Termination.DRAINED, "window w1 (new disks) opened on node n", null));
  }

  @Test
  void aRunningJobGetsNoTimeThatAWindowWouldTakeAway() {
    rig.submit("job", "time_limit: 30m").after("10m").window("nodes: [n], from: 1h, for: 1h");

    assertThatThrownBy(() -> setTimeLimit("71m"))
        .hasMessage(
            "time_limit: task 0 would run into window w1 on node n, so it can have at most 1h10m");
    setTimeLimit("70m");
    assertThat(rig.status("job").job().spec().groups().getFirst().timeLimit()).hasMinutes(70);
  }

  private void setTimeLimit(String limit) {
    rig.step(
        s ->
            s.update(rig.id("job"), JobChange.parse("time_limit: " + limit), "ops", true, rig.now));
  }

  @Test
  void aClaimLapsesWhenAWindowComesInItsWay() {
    rig.configure("{preemption: {after: 1s}, queues: {default: , owner: {guarantee: {cpu: 2}}}}")
        .submitAs("bob", "guest", "resources: {cpu: 2}")
        .submit("own", "queue: owner")
        .after("2s");
    assertThat(rig.standing("own")).startsWith("preemption: ");

    rig.window("nodes: [n], from: 1h, for: 1h").obeyStops();
    assertThat(rig.standing("own")).startsWith("window: ");
  }

  @Test
  void theWallClockNamesItsStart() {
    rig.scheduler.setClockOffset(3_600_000);
    rig.window("nodes: [n], from: 2h, for: 1h");

    assertThat(rig.tables.windows.get(1L).from()).isEqualTo(3_600_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodes: [m], for: 1h                      | no node is named "m"
          nodes: [], for: 1h                       | nodes: name at least one
          nodes: [n], for: 0s                      | for: must be longer than 0s
          nodes: [n], for: 4000d                   | must end within 3650 days
          nodes: [n], for: 1h, users: ["@"]        | is not the name of a group
          nodes: [n], for: 1h, reason: "a\\nb"      | must be one line
          nodes: [n], for: 2h, users: [bob]        | window w1 keeps n for ann during that time
          """)
  void aWindowThatCannotBeKeptIsRefused(String fields, String cause) {
    rig.window("nodes: [n], from: 1h, for: 1h, users: [ann]");

    assertThatThrownBy(() -> rig.window(fields)).hasMessageContaining(cause);
    assertThat(rig.inspect().windows()).hasSize(1);
  }

  @Test
  void thereAreOnlySoManyButThoseThatHaveEndedDoNotCount() {
    for (int i = 0; i < 100; i++) {
      rig.window("nodes: [n], for: 1h");
    }
    assertThatThrownBy(() -> rig.window("nodes: [n], for: 1h")).hasMessageContaining("the limit");

    rig.after("1h").window("nodes: [n], for: 1h");
    assertThat(rig.inspect().windows()).extracting(WindowView::id).containsExactly("w101");
  }
}
