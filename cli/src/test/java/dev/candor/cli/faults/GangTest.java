package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GangTest {
  /** On the first run, member 1 fails once all have begun. On the second, all succeed. */
  private static final String GANG =
      """
      gang: true
      count: 3
      retries: 1
      retry_delay: 100ms
      command: |
        trap 'echo "$CANDOR_RANK" >> stopped; exit 0' TERM
        echo "$CANDOR_RANK $CANDOR_SIZE $CANDOR_PEERS $RANK $WORLD_SIZE $MASTER_ADDR" >> "run-$CANDOR_ATTEMPT"
        if [ "$CANDOR_ATTEMPT" = 2 ]; then exit; fi
        until [ "$CANDOR_RANK" = 1 ] && [ "$(wc -l < run-1)" = 3 ]; do sleep 0.05; done
        exit 7
      """;

  @TempDir Path folder;

  @Test
  void membersFindEachOtherAndStopAndRestartWhole() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 2);
      cluster.startAgent("n2", 1, "--address", "127.0.0.2");
      Map<String, String> addresses = Map.of("n1", "127.0.0.1", "n2", "127.0.0.2");

      String gang = cluster.submit(GANG);

      assertThat(cluster.awaitEnd(gang).state()).isEqualTo(JobState.SUCCEEDED);
      List<AttemptView> attempts = cluster.attempts(gang);
      assertThat(attempts)
          .extracting(
              AttemptView::attempt,
              AttemptView::task,
              AttemptView::termination,
              AttemptView::exitCode)
          .containsExactlyInAnyOrder(
              tuple(1, 0, Termination.GANG_MEMBER_FAILED, 0),
              tuple(1, 1, Termination.FAILED, 7),
              tuple(1, 2, Termination.GANG_MEMBER_FAILED, 0),
              tuple(2, 0, Termination.SUCCEEDED, 0),
              tuple(2, 1, Termination.SUCCEEDED, 0),
              tuple(2, 2, Termination.SUCCEEDED, 0));
      assertThat(cluster.lines("stopped")).containsExactlyInAnyOrder("0", "2");
      for (int run : List.of(1, 2)) {
        List<String> peers =
            attempts.stream()
                .filter(attempt -> attempt.attempt() == run)
                .sorted(Comparator.comparingInt(AttemptView::task))
                .map(attempt -> addresses.get(attempt.node()))
                .toList();
        assertThat(cluster.lines("run-" + run))
            .containsExactlyInAnyOrderElementsOf(
                Stream.of(0, 1, 2)
                    .map(
                        rank ->
                            "%d 3 %s %d 3 %s"
                                .formatted(rank, String.join(",", peers), rank, peers.getFirst()))
                    .toList());
      }
    }
  }

  @Test
  void membersHaveTheRanksThatLaunchersReadAndAPortThatIsFree() throws IOException {
    String gang =
        "{gang: true, count: 2, command: 'echo $RANK $NODE_RANK $LOCAL_RANK $MASTER_PORT >> $CANDOR_JOB.ranks'}";
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 2);
      cluster.awaitEnd(cluster.submit(gang));
      String port = cluster.lines("1.ranks").getFirst().split(" ", -1)[3];
      assertThat(cluster.lines("1.ranks"))
          .containsExactlyInAnyOrder("0 0 0 " + port, "1 1 0 " + port);
    }
    // A new cluster's first job would get the same port.
    Path again = Files.createDirectory(folder.resolve("again"));
    int taken =
        Integer.parseInt(
            Files.readAllLines(folder.resolve("1.ranks")).getFirst().split(" ", -1)[3]);
    try (ProcessCluster cluster = new ProcessCluster(again);
        ServerSocket _ = new ServerSocket(taken, 1, InetAddress.getLoopbackAddress())) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 2);

      assertThat(cluster.awaitEnd(cluster.submit(gang)).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.attempts("1")).extracting(AttemptView::missing).contains(Missing.PORT);
      assertThat(cluster.lines("1.ranks"))
          .filteredOn(line -> line.startsWith("0 "))
          .singleElement()
          .asString()
          .doesNotEndWith(" " + taken);
    }
  }
}
