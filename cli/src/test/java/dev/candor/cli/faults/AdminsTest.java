package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only an admin may do, and who is known to have done it. */
class AdminsTest {
  @TempDir Path folder;

  @Test
  void anAdminsHoldIsTheAdminsToReleaseAndEveryChangeHasItsAuthor() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      Cli ops = cluster.cliOf("ops", Role.ADMIN);
      Cli ann = cluster.cliOf("ann", Role.USER);
      String job = ann.out("submit", "--", "true").strip();
      ann.out("hold", job);
      ops.out("hold", job);
      ann.out("hold", job);
      cluster.killServer();
      cluster.restartServer();

      Result refused = ann.run("release", job);

      assertThat(refused.code()).isNotZero();
      assertThat(refused.err()).contains("by ops", "only an admin may release it");
      assertThat(cluster.client().job(job).value().waiting().message())
          .isEqualTo("put on hold by ops until an admin releases it");
      ops.out("release", job);
      ann.out("update", job, "--time-limit", "1h");
      ann.out("cancel", job);
      ann.run("cancel", job);
      List<String> made =
          Stream.of(
                  "cancelled by ann",
                  "changed by ann",
                  "released by ops",
                  "held by ann",
                  "held by ops",
                  "held by ann")
              .map(what -> "job 1 was " + what)
              .toList();
      assertThat(cluster.client().access().changes().all().value().items())
          .map(change -> change.what() + " by " + change.by())
          .hasSize(9)
          .startsWith(made.toArray(String[]::new));
      cluster.await(
          "the log",
          () ->
              made.stream()
                  .allMatch(what -> cluster.log().stream().anyMatch(line -> line.endsWith(what))));
      assertThat(ops.out("changes")).contains("ops\tjob 1 was released");
      assertThat(ann.run("changes").code()).isNotZero();
    }
  }

  @Test
  void aServiceLosesAnAdminsRightsWithTheTokenThatSubmittedIt() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("{}");
      cluster.startAgent("n1", 2);
      TokenView leaked = cluster.client().createToken("no-such-account", Role.ADMIN).value();
      Cli renewed = cluster.cliOf("no-such-account", Role.ADMIN);
      String[] service = {
        "submit",
        "--service",
        "--retry-delay=1ms",
        "--",
        "sh",
        "-c",
        "echo >>$CANDOR_JOB.runs; until [ -e open ]; do sleep 0.05; done"
      };
      String stripped = cluster.cli().with("CANDOR_TOKEN", leaked.token()).out(service).strip();
      String kept = renewed.out(service).strip();
      cluster.await(
          "both",
          () ->
              Stream.of(stripped, kept).allMatch(job -> cluster.lines(job + ".runs").size() == 1));

      cluster.client().revokeToken(leaked.id());
      cluster.killServer();
      cluster.restartServer();
      Files.createFile(folder.resolve("open"));

      assertThat(cluster.awaitEnd(stripped).message()).contains("has no account");
      assertThat(cluster.lines(stripped + ".runs")).hasSize(1);
      cluster.await("a restart", () -> cluster.lines(kept + ".runs").size() > 1);
    }
  }
}
