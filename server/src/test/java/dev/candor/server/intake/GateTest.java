package dev.candor.server.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.server.Running;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final Duration PATIENCE = Running.PATIENCE;

  private final List<String> served = new CopyOnWriteArrayList<>();
  private final List<Thread> waiters = new ArrayList<>();

  @Test
  void linesAreServedInTurnHoweverLongTheyAre() throws InterruptedException {
    Gate gate = new Gate(1, 1, 10, PATIENCE);
    Gate.Place blocker = gate.enter("ops", 1);
    Stream.of("ann", "ann", "ann", "ann", "bob", "cy", "bob").forEach(user -> line(gate, user, 1));

    blocker.close();

    awaitAll();
    assertThat(served).containsExactly("ann", "bob", "cy", "ann", "bob", "ann", "ann");
  }

  @Test
  void aUserAtTheirLimitIsTurnedAwayAndOthersWalkIn() throws InterruptedException {
    Gate gate = new Gate(4, 2, 1, PATIENCE);
    Gate.Place all = gate.enter("ann", 1_000);
    line(gate, "ann", 1);

    assertThatThrownBy(() -> gate.enter("ann", 1)).hasMessageStartingWith("ann has more requests");
    gate.enter("bob", 2).close();
    assertThat(served).isEmpty();

    all.close();
    awaitAll();
    assertThat(served).containsExactly("ann");
  }

  @Test
  void smallRequestsDoNotOvertakeALargeOne() throws InterruptedException {
    Gate gate = new Gate(2, 2, 1, PATIENCE);
    Gate.Place half = gate.enter("ops", 1);
    line(gate, "large", 2);
    line(gate, "small", 1);

    half.close();

    awaitAll();
    assertThat(served).containsExactly("large", "small");
  }

  @Test
  void neitherGivingUpNorLeavingTwiceChangesTheNumberOfPlaces() {
    Gate gate = new Gate(1, 1, 1, Duration.ofMillis(1));
    for (int round = 0; round < 3; round++) {
      Gate.Place only = gate.enter("ann", 1);
      assertThatThrownBy(() -> gate.enter("bob", 1)).hasMessageStartingWith("the server has more");
      only.close();
      only.close();
    }
  }

  /** Returns once it waits. */
  private void line(Gate gate, String user, int size) {
    Thread waiter =
        Thread.startVirtualThread(
            () -> {
              try (var _ = gate.enter(user, size)) {
                served.add(user);
              }
            });
    waiters.add(waiter);
    Running.eventually(() -> waiter.getState() == Thread.State.TIMED_WAITING);
  }

  private void awaitAll() throws InterruptedException {
    for (Thread waiter : waiters) {
      assertThat(waiter.join(PATIENCE)).isTrue();
    }
  }
}
