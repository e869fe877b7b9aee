package dev.candor.server.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.store.Inherited;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.Write;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The loop's logic on a virtual clock. */
class ClusterTest {
  private static final NodeSpec NODE =
      new NodeSpec("n1", Resources.parse("cpu=1"), new TreeMap<>(), "here", NodeAbilities.ALL);

  private final AgentLink link =
      new AgentLink() {
        @Override
        public boolean isClosing() {
          return false;
        }

        @Override
        public void send(ServerMessage message) {}

        @Override
        public void close() {}
      };
  private long steady;
  private long step;
  private LeaderState cluster = load("{}", List.of());

  @Test
  void anIdleClusterSleepsAndAHeartbeatCostsNoCommit() {
    turn(0);
    assertThat(cluster.nextTurn()).isEmpty();

    assertThat(hello().needsCommit()).isTrue();
    assertThat(turn(5_000, heartbeat()).needsCommit()).isFalse();
  }

  @Test
  void whileAJobWaitsTheServerNotesEverySecondThatItIsAlive() {
    turn(0, submit("command: x"));

    assertThat(turn(999).needsCommit()).isFalse();
    assertThat(cluster.nextTurn()).hasValue(1_000);
    assertThat(turn(1_000).needsCommit()).isTrue();
  }

  @Test
  void aNodeIsLostExactlyOneTimeoutAfterItsLastWord() {
    hello();
    turn(3_000, heartbeat());

    assertThat(runUntilLost()).isEqualTo(63_000);
  }

  @ParameterizedTest
  @ValueSource(longs = {59_999, 3_600_000})
  void aFreezeIsNotTheNodesSilence(long jump) {
    hello();

    assertThat(turn(jump).events()).isEmpty();
    assertThat(runUntilLost()).isEqualTo(jump + 60_000);
  }

  @ParameterizedTest
  @ValueSource(longs = {9_000, 3_600_000, -3_600_000})
  void norIsAStepOfTheClock(long jump) {
    hello();
    step = jump;
    assertThat(turn(jump).events()).isEmpty();
    assertThat(runUntilLost()).isEqualTo(jump + 60_000);
  }

  @Test
  void aDeposedServerCanNeitherWelcomeANodeNorProlongATaskThatStopsWhenCutOff() {
    hello();
    assertThat(hello().needsCommit()).isTrue();
    turn(0, submit("{command: x, on_disconnect: stop}"));
    assertThat(turn(1, heartbeat()).needsCommit()).isTrue();
    assertThat(turn(2).needsCommit()).isFalse();
  }

  @Test
  void aShorterTimeoutStartsAfresh() {
    hello();
    turn(4_000, configure("node_timeout: 2s"));

    assertThat(runUntilLost()).isEqualTo(6_000);
  }

  @ParameterizedTest
  @CsvSource({"1s, 5000", "60s, 60000"})
  void afterAStartNodesGetTimeToReturn(String timeout, long lostAt) {
    cluster =
        load(
            "node_timeout: " + timeout,
            List.of(new Node(NODE, true, false, null, null, -86_400_000, "joined")));
    turn(0);

    assertThat(runUntilLost()).isEqualTo(lostAt);
  }

  @ParameterizedTest
  @CsvSource({"keep, 6000", "stop, 64000"})
  void aTaskThatStopsWhenCutOffIsReplacedNoSoonerThanItsNodeWasTold(
      String onDisconnect, long lostAt) {
    hello();
    turn(0, submit("{command: x, on_disconnect: %s}".formatted(onDisconnect)));
    turn(4_000, configure("node_timeout: 2s"));
    turn(4_000, heartbeat()); // It may not have heard the answer.

    assertThat(runUntilLost()).isEqualTo(lostAt);
  }

  @Test
  void thatPromiseBeginsAgainOnTheNextServerWhoseClockMayDiffer(@TempDir Path folder) {
    try (Store store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry())) {
      cluster = new LeaderState(store.load(0), 0, () -> steady);
      Stream.of(
              hello(),
              turn(0, submit("{command: x, on_disconnect: stop}")),
              turn(4_000, configure("node_timeout: 2s")))
          .forEach(batch -> store.commit(batch.events(), batch.writes(), batch.at()));
      steady = 10_000;
      cluster = new LeaderState(store.load(10_000), 10_000, () -> steady);
      turn(10_000);

      Batch loss = runUntilLoss();
      assertThat(loss.at()).isEqualTo(70_000);
      assertThat(loss.writes()).contains(new Write.TimeoutPromised(0));
    }
  }

  @Test
  void aNodeMayBeRemovedInTheTurnThatDrainsIt() {
    hello();
    CompletableFuture<Optional<NodeView>> drained = new CompletableFuture<>();

    cluster
        .decide(
            List.of(
                new Request<>(Commands.drain("n1", null, null, "root"), drained),
                new Request<>(
                    Commands.removeNode("n1", "root", () -> false), new CompletableFuture<>())),
            1)
        .effects()
        .forEach(Runnable::run);

    assertThat(drained).isCompletedWithValue(Optional.empty());
    assertThat(cluster.nextTurn()).isEmpty();
  }

  private static Command<SubmittedJobs> submit(String file) {
    return Commands.submit(
        JobFile.parse(file).jobs(),
        new Submitter("ann", false, null),
        null,
        Map.of(),
        _ -> Optional.empty());
  }

  private static Command<ConfigView> configure(String text) {
    return Commands.configure(text, Config.parse(text), "root");
  }

  private long runUntilLost() {
    return runUntilLoss().at();
  }

  private Batch runUntilLoss() {
    while (true) {
      Batch batch = turn(cluster.nextTurn().orElseThrow());
      if (batch.events().stream()
          .anyMatch(event -> event instanceof Event.NodeChanged(Node node) && !node.connected())) {
        return batch;
      }
    }
  }

  private Batch hello() {
    return turn(
        0,
        Commands.hello(
            link,
            new AgentHello(
                null,
                "hash",
                NODE,
                List.of(),
                false,
                AgentMessage.VERSION,
                new AgentHello.Way(false, null, false))));
  }

  private Command<Boolean> heartbeat() {
    return Commands.report(link, "n1", new AgentMessage.Report(List.of(), List.of(), null));
  }

  private Batch turn(long now) {
    steady = now - step;
    return cluster.decide(List.of(), now);
  }

  private <T> Batch turn(long now, Command<T> command) {
    steady = now - step;
    return cluster.decide(List.of(new Request<>(command, new CompletableFuture<>())), now);
  }

  private LeaderState load(String config, List<Node> nodes) {
    LiveState state =
        new LiveState(
            Config.parse(config),
            0,
            0,
            nodes,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    return new LeaderState(
        new Loaded(
            "c",
            1,
            state,
            new ConfigView(0, Instant.EPOCH, "root", config),
            List.of(),
            Map.of(),
            0,
            Inherited.NOTHING,
            null,
            null,
            List.of()),
        0,
        () -> steady);
  }
}
