package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Result;
import dev.candor.client.RefusedException;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A release's server and then its agent are replaced, under the jobs that it has stored. */
class UpgradeTest {
  private static CandorProcess.Jvm release;

  @TempDir Path folder;

  @BeforeAll
  static void build(@TempDir Path temporary) throws Exception {
    release = FirstRelease.build(temporary);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingIsLostAndTheOldCommandGoesOnWorking(boolean onPostgres) throws Exception {
    Map<String, String> env = onPostgres ? PrivatePostgres.shared().environment() : Map.of();
    String[] store =
        onPostgres
            ? new String[] {"--database", PrivatePostgres.shared().newDatabase()}
            : new String[0];
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.writeConfig("node_timeout: 10m");
      cluster.use(release);
      CandorProcess server = cluster.startServer(env, store);
      CandorProcess agent = cluster.startAgent("n1", 3);
      String ended = cluster.submit("command: echo done long ago; exit 3");
      cluster.awaitEnd(ended);
      String first = running(cluster, "first");
      String second = running(cluster, "second");
      String waiting =
          cluster.submit("{command: 'echo $KEPT', env: {KEPT: mine}, resources: {cpu: 2}}");
      cluster.client().hold(waiting);
      List<AttemptView> history = cluster.attempts(ended);

      server.close();
      cluster.use(CandorProcess.Jvm.PRESENT);
      cluster.startServer(env, store);
      cluster.await("the lead", () -> serves(cluster));
      cluster.await("the old agent", () -> cluster.node("n1").fault() != null);

      assertThat(old(cluster, "nodes")).contains("older than the server");
      assertThat(cluster.attempts(ended)).isEqualTo(history);
      assertThat(cluster.stdout(ended)).isEqualTo("done long ago\n");
      old(cluster, "release", waiting);
      Files.createFile(folder.resolve("first.finish"));
      assertThat(cluster.awaitEnd(first).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(cluster.client().job(waiting).value().waiting().reason())
          .isEqualTo(WaitReason.NODES_UNAVAILABLE);

      agent.close();
      cluster.startAgent("n1", 3);

      // The old keeper still has a task, and must not hold the node up.
      assertThat(cluster.awaitEnd(waiting).state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(old(cluster, "run", "--", "echo", "hello")).isEqualTo("hello\n");
      Files.createFile(folder.resolve("second.finish"));
      cluster.awaitEnd(second);
      for (String job : List.of(first, second)) {
        assertThat(cluster.attempts(job))
            .extracting(AttemptView::termination)
            .containsExactly(Termination.SUCCEEDED);
        assertThat(cluster.stdout(job)).isEqualTo("before\nafter\n");
      }
      assertThat(old(cluster, "logs", waiting)).isEqualTo("mine\n");
      assertThat(old(cluster, "status", ended)).contains("exited with code 3");
      assertThat(cluster.log()).noneMatch(line -> line.contains(" ERROR "));
    }
  }

  private static String running(ProcessCluster cluster, String name) {
    String job =
        cluster.submit(
            "command: 'echo before; echo >%1$s; until [ -e %1$s.finish ] || [ ! -e %1$s ]; do sleep 0.1; done; echo after'"
                .formatted(name));
    cluster.await(name, () -> !cluster.lines(name).isEmpty());
    return job;
  }

  private String old(ProcessCluster cluster, String... arguments) throws IOException {
    try (CandorProcess command =
        CandorProcess.start(folder, cluster.cli().env(), release, arguments)) {
      Result result = command.awaitExit();
      assertThat(result.code()).as(result.err()).isZero();
      return result.out();
    }
  }

  /** A server on a shared database listens before it has loaded. */
  private static boolean serves(ProcessCluster cluster) {
    try {
      cluster.client().config();
      return true;
    } catch (RefusedException _) {
      return false;
    }
  }
}
