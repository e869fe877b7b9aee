package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.state.PastUse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** State and orders grow no faster than the work. */
class CostsTest {
  @Test
  void aUsersAccountGoesOnceThePastHasDecayedAndNotBefore() {
    Rig rig = Rig.withNode("queues: {lab: {queues: {a: {}}}}", "cpu=1");
    rig.submitAs("ann", "old", "queue: lab.a").after("1h").end("old", Termination.SUCCEEDED);
    rig.after("90d").submitAs("bob", "new", "queue: lab.a");
    assertThat(users(rig)).containsExactlyInAnyOrder("ann", "bob");

    rig.events.clear();
    rig.after("2d").submitAs("bob", "newer", "queue: lab.a");

    assertThat(users(rig)).containsExactly("bob");
    assertThat(rig.events)
        .filteredOn(event -> event instanceof Event.UseSaved(PastUse use) && use.isBlank())
        .hasSize(1);
  }

  private static Stream<String> users(Rig rig) {
    return rig.inspect().snapshot().frozen().state().pastUse().stream()
        .map(PastUse::user)
        .filter(user -> !user.isEmpty())
        .distinct();
  }

  @Test
  void theLargestGangsLaunchesShareOneListOfPeers() {
    Rig rig = Rig.withNode("{}", "cpu=4096").unaudited().submit("ring", "gang: true, count: 4096");

    List<String> peers =
        rig.attempts("ring").stream()
            .map(
                attempt ->
                    rig.inspect().launch(attempt.id()).orElseThrow().env().get("CANDOR_PEERS"))
            .toList();

    assertThat(peers.getFirst().split(",", -1)).hasSize(4_096);
    assertThat(peers)
        .hasSize(4_096)
        .allSatisfy(list -> assertThat(list).isSameAs(peers.getFirst()));
  }
}
