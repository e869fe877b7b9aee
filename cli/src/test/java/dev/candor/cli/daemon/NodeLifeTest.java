package dev.candor.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Cluster;
import dev.candor.cli.Keepers;
import dev.candor.cli.Result;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stopping, draining and removing a node, and the bounds on its tasks' output. */
class NodeLifeTest {
  @TempDir Path folder;

  @AfterEach
  void leaveNoKeeper() {
    Keepers.awaitGone(folder);
  }

  private CandorProcess up(String... flags) {
    CandorProcess up =
        CandorProcess.start(
            folder,
            Stream.concat(Stream.of("up", "--listen", "127.0.0.1:0"), Arrays.stream(flags))
                .toArray(String[]::new));
    up.awaitOutput("ready");
    return up;
  }

  @Test
  void aTaskOutlivesSigtermOfUp() throws Exception {
    Cli cli = new Cli(folder);
    String id;
    try (CandorProcess up = up()) {
      id =
          cli.out(
                  "submit",
                  "--",
                  "sh",
                  "-c",
                  "touch began; until [ -e go ]; do sleep 0.05; done; echo done")
              .strip();
      CandorProcess.await(up::err, () -> Files.exists(folder.resolve("began")));
      up.signal("TERM");
      assertThat(up.awaitExit().err())
          .contains("leaves 1 task running")
          .doesNotContain("WARN", "ERROR");
    }
    assertThat(Keepers.beneath(folder)).isNotEmpty();
    try (CandorProcess _ = up()) {
      Files.createFile(folder.resolve("go"));
      cli.out("wait", id);
      assertThat(cli.out("logs", id, "--attempt", "1")).isEqualTo("done\n");
    }
  }

  @Test
  void outputIsFollowedPastTheCapAndWhatIsGoneIsTold() throws IOException {
    Cli cli = new Cli(folder);
    String all =
        IntStream.rangeClosed(1, 100_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
    try (CandorProcess _ = up("--max-output", "8Ki")) {
      String id =
          cli.out(
                  "submit",
                  "--",
                  "sh",
                  "-c",
                  "echo first; until [ -e go ]; do sleep 0.05; done; seq 100000")
              .strip();
      try (CandorProcess follower = CandorProcess.start(folder, "logs", "-f", id)) {
        follower.awaitOutput("first\n");
        Files.createFile(folder.resolve("go"));
        Result followed = follower.awaitExit();
        assertThat(followed.out())
            .startsWith("first\n")
            .endsWith("\n99999\n100000\n")
            .containsOnlyOnce("\n99999\n");
        assertThat(followed.err()).contains("of the stdout of job " + id, "did not keep it");
      }
      for (Result result : List.of(cli.run("logs", id), cli.run("run", "--", "seq", "100000"))) {
        assertThat(result.out())
            .endsWith(all.substring(all.length() - 2_000))
            .hasSizeLessThan(all.length());
        assertThat(result.err()).contains("did not keep it");
        assertThat(result.code()).isZero();
      }
    }
  }

  @Test
  void aDeadlineEmptiesANodeWhichCanThenBeRemoved() throws Exception {
    try (Cluster cluster = new Cluster(folder, "{}")) {
      Cli cli = cluster.cli();
      String id = cluster.submit("--", "sleep", "600");
      cluster.await(id, job -> job.state() == JobState.RUNNING);
      assertThat(cli.out("drain", "n1", "--deadline", "1h"))
          .contains("is draining, with 1 task running; the deadline is ");
      assertThat(cli.out("nodes")).contains("its deadline is ");
      Result busy = cli.run("remove", "n1");
      assertThat(busy.err()).contains("n1").hasLineCount(1);
      assertThat(busy.code()).isEqualTo(1);

      cli.out("drain", "n1", "--deadline", "0s");
      cluster.await(id, job -> job.terminations().containsKey(Termination.DRAINED));
      Result removed = cli.run("remove", "n0", "n1");
      assertThat(removed.out()).isEqualTo("node n1 is removed\n");
      assertThat(removed.err()).contains("n0").hasLineCount(1);
      assertThat(cli.run("nodes").err()).startsWith("There are no nodes");
    }
  }
}
