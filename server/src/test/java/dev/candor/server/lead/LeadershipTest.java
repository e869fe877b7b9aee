package dev.candor.server.lead;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.server.Logs;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Leader;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The orders of events that real clocks cannot be made to produce at will. */
class LeadershipTest {
  private static final String SELF = "http://self";
  private static final String OTHER = "http://other";
  private final StoreFailure away =
      new StoreFailure(StoreFailure.Kind.AWAY, "the database is unavailable: x");

  @RegisterExtension final Logs logs = new Logs();

  private final List<String> calls = new ArrayList<>();
  private Supplier<Leader> answer = () -> new Leader(true, SELF, Leader.TERM, this.now);
  private long now = -1_000_000;

  private final Store store =
      (Store)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Store.class},
              (_, method, _) -> {
                calls.add(method.getName());
                return method.getName().equals("lead") ? answer.get() : Optional.empty();
              });
  private final Leadership leadership =
      new Leadership(
          store, SELF, new ClusterClock(new Clocks(() -> now, () -> now, Optional::empty)));

  @BeforeEach
  void lead() {
    leadership.begin();
    assertThat(leadership.mayLoad()).isTrue();
    assertThat(leadership.duty()).isInstanceOf(Duty.Refuse.class);
    leadership.doubt().orElseThrow().run();
    assertThat(leadership.duty()).isEqualTo(new Duty.Serve());
  }

  @Test
  void afterAFreezeEvenARenewedLeaseIsNotTrustedBeforeACommit() {
    now += Leader.TERM.toMillis();
    assertThat(leadership.duty()).isInstanceOf(Duty.Refuse.class);
    assertThat(leadership.mustStepDown()).isFalse();
    Runnable tooEarly = leadership.doubt().orElseThrow();

    leadership.ask(); // Another may have led and died meanwhile.
    tooEarly.run();
    assertThat(leadership.isCertain()).isFalse();

    leadership.doubt().orElseThrow().run();
    assertThat(leadership.isCertain()).isTrue();
  }

  @Test
  void aLeaseCountsFromBeforeItWasAskedFor() {
    answer =
        () -> {
          now += Leader.TERM.toMillis();
          return new Leader(true, SELF, Leader.TERM, now);
        };
    leadership.ask();
    assertThat(leadership.isCertain()).isFalse();
  }

  @Test
  void aBugInTheStoreIsLoggedAsOneAndTheLeaseIsGivenUp() {
    for (int round = 0; round < 5; round++) {
      leadership.steppedDown(new StoreFailure(StoreFailure.Kind.BUG, "x"));
    }

    assertThat(calls).contains("resign");
    assertThat(logs.takeWarnings()).singleElement().asString().contains("a fault in Candor");
  }

  @Test
  void theLeaseIsKeptAfterAnError() throws InterruptedException {
    Supplier<Leader> sound = answer;
    answer =
        () -> {
          answer = sound;
          throw new OutOfMemoryError();
        };
    CountDownLatch asked = new CountDownLatch(1);
    try (LeaseKeeper keeper = new LeaseKeeper(leadership, asked::countDown)) {
      keeper.start();
      assertThat(asked.await(1, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(logs.takeWarnings()).singleElement().asString().contains("a fault in Candor");
  }

  @ParameterizedTest
  @CsvSource({
    "http://self, http://127.0.0.1:1, false",
    "http://self, http://localhost:1, false",
    "https://self, https://[::1]:1, false",
    "https://self, http://other, false",
    "http://localhost:2, http://127.0.0.1:1, true",
    "http://self, https://other, true",
    "https://self, https://[fd00::1], true"
  })
  void tokensArePassedOnOnlyToAnAddressAsGoodAsItsOwn(String own, String leader, boolean passes) {
    answer = () -> new Leader(false, leader, Leader.TERM, now);
    Leadership standby =
        new Leadership(
            store, own, new ClusterClock(new Clocks(() -> now, () -> now, Optional::empty)));
    standby.begin();

    if (passes) {
      assertThat(standby.duty()).isEqualTo(new Duty.PassOn(URI.create(leader)));
    } else {
      assertThat(standby.duty())
          .isInstanceOfSatisfying(
              Duty.Refuse.class, refusal -> assertThat(refusal.cause()).contains("--advertise"));
    }
  }

  @Test
  void aDeposedLeadersFailedCommitIsNoOutage() {
    answer = () -> new Leader(false, OTHER, Leader.TERM, now);
    leadership.steppedDown(away);

    assertThat(leadership.duty()).isEqualTo(new Duty.PassOn(URI.create(OTHER)));
    assertThat(logs.takeWarnings()).singleElement().asString().startsWith("WARN the lease ran out");
  }

  @Test
  void withTheDatabaseAwayItLeadsUntilTheLeaseEndsAndSaysSoOnce() {
    answer =
        () -> {
          throw away;
        };
    leadership.ask();
    assertThat(leadership.isCertain()).isTrue();

    now += Leader.TERM.toMillis();
    assertThat(leadership.mustStepDown()).isTrue();
    leadership.steppedDown(null);

    assertThat(leadership.duty())
        .isEqualTo(new Duty.Refuse("the database is unavailable", away.getMessage()));
    assertThat(logs.takeWarnings()).singleElement().asString().contains(away.getMessage());
  }

  @Test
  void aServerThatKeepsFailingOnItsOwnLetsAnotherTry() {
    for (int round = 0; round < 10 && !calls.contains("resign"); round++) {
      leadership.steppedDown(new OutOfMemoryError());
    }
    assertThat(calls).contains("resign");
    assertThat(leadership.mayLoad()).isFalse();
    assertThat(logs.takeWarnings()).hasSize(1);

    now += leadership.millisOfPause();
    leadership.ask();
    assertThat(leadership.mayLoad()).isTrue();
  }

  @Test
  void aDecidingThreadThatHangsCostsTheLease() {
    leadership.watchdog().begin();
    now += Watchdog.LONGEST_TURN_MILLIS - 1;
    leadership.ask();
    assertThat(calls).doesNotContain("resign");

    now++;
    leadership.ask();

    assertThat(calls).contains("resign");
    assertThat(leadership.mustStepDown()).isTrue();
    assertThat(logs.takeWarnings()).singleElement().asString().contains("hangs");
  }
}
