package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.model.api.AttemptView;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent or a server dies amid a step. */
class StepFaultsTest {
  @TempDir Path folder;

  private Result cut(ProcessCluster cluster, Cli cli, String job, Runnable fault) {
    String script = "exec 9> step.lock; flock 9; trap '' HUP; sleep 600 & wait";
    CompletableFuture<Result> step =
        CompletableFuture.supplyAsync(
            () -> cli.run("exec", job, "--", "sh", "-c", script), Thread.ofVirtual()::start);
    cluster.await("the step", () -> cluster.isLocked("step.lock"));
    fault.run();
    cluster.await("the end of the step", () -> step.isDone() && !cluster.isLocked("step.lock"));
    assertThat(step.join().code()).isOne();
    assertThat(step.join().err()).hasLineCount(1);
    return step.join();
  }

  private static void awaitEntry(ProcessCluster cluster, Cli cli, String job) {
    cluster.await("a way in", () -> cli.run("exec", job, "--", "true").code() == 0);
  }

  @Test
  void theStepEndsWithOneSentenceAndTheTaskRunsOn() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      CandorProcess agent = cluster.startAgent("n1", 1);
      String job = cluster.submit("command: sleep 600");
      awaitEntry(cluster, cluster.cli(), job);

      assertThat(cut(cluster, cluster.cli(), job, agent::kill).err()).contains("n1");
      cluster.startAgent("n1", 1);
      awaitEntry(cluster, cluster.cli(), job);
      assertThat(cut(cluster, cluster.cli(), job, cluster::killServer).err())
          .contains("the step has ended");
      cluster.restartServer();
      awaitEntry(cluster, cluster.cli(), job);

      assertThat(cluster.attempts(job))
          .singleElement()
          .extracting(AttemptView::termination)
          .isNull();
      assertThat(cluster.log())
          .anyMatch(line -> line.contains("(exec) in task 0 of job 1 was opened by"));
    }
  }

  @Test
  void stdinArrivesWholeThoughTheServerDiesAmidIt() throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 1);
      String text =
          IntStream.range(0, 500_000).mapToObj(line -> line + "\n").collect(Collectors.joining());
      String script =
          "head -c 1000000 > got; echo > half; until [ -e go ]; do sleep 0.05; done; cat >> got";
      CompletableFuture<Result> run =
          CompletableFuture.supplyAsync(
              () -> cluster.cli().reading(text).run("run", "--", "sh", "-c", script),
              Thread.ofVirtual()::start);
      cluster.await("the first part", () -> !cluster.lines("half").isEmpty());

      cluster.killServer();
      Files.createFile(folder.resolve("go"));
      cluster.restartServer();

      cluster.await("the end", run::isDone);
      assertThat(run.join().code()).as(run.join().err()).isZero();
      assertThat(Files.readString(folder.resolve("got")).equals(text)).isTrue();
    }
  }

  @Test
  void aStepPassesThroughAStandbyOnBothOfItsWays() throws IOException {
    PrivatePostgres postgres = PrivatePostgres.shared();
    String database = postgres.newDatabase();
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.writeConfig("{}");
      cluster.startServer(postgres.environment(), "--database", database);
      cluster.await("a leader", () -> cluster.cli().run("jobs").code() == 0);
      CandorProcess standby =
          cluster.spawnServer("b", 0, postgres.environment(), "--database", database);
      URI via = cluster.awaitAddress("b");
      ProcessCluster.connected(
          cluster.spawnAgent(List.of(via, cluster.address()), Map.of(), "n1", 1));
      Cli cli = cluster.cli(List.of(via));
      String job = cluster.submit("command: sleep 600");
      awaitEntry(cluster, cli, job);
      String text = "0123456789".repeat(500_000);

      assertThat(cli.reading(text).out("exec", job, "--", "cat").equals(text)).isTrue();
      cut(cluster, cli, job, standby::kill);
    }
  }
}
