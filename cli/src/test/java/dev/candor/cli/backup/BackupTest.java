package dev.candor.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Cluster;
import dev.candor.cli.ExpectedWarning;
import dev.candor.cli.Result;
import dev.candor.model.job.JobState;
import dev.candor.testkit.PrivatePostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  @TempDir Path folder;

  @Test
  void anAgentThatKnewALaterServerWorksForTheRestoredOne() throws Exception {
    try (Cluster cluster = new Cluster(folder, "{}")) {
      Cli cli = cluster.cli();
      cli.out("run", "--", "echo", "before");
      Cli ann = cli.with("CANDOR_TOKEN", cli.out("token", "create", "--user", "ann").strip());
      cli.out("backup", "monday.db");
      cluster.restartServer(() -> {});
      cli.out("run", "--", "echo", "forgotten");

      assertThat(cli.run("restore", "monday.db").err()).contains("another server is using");
      ExpectedWarning restored = ExpectedWarning.of("the store was restored, with 1 token");
      restored.expect();
      cluster.restartServer(
          () -> {
            assertThat(cli.run("restore", "monday.db").err())
                .contains("candor.db exists; move it away");
            assertThat(folder.resolve("candor/server/candor.db").toFile().delete()).isTrue();
            assertThat(cli.out("restore", "monday.db")).contains("ann");
          });

      assertThat(cluster.job("1").state()).isEqualTo(JobState.SUCCEEDED);
      assertThat(restored.withdraw()).as("the warning is still to come").isFalse();
      assertThat(ann.run("jobs").err()).contains("was restored", "candor token confirm");
      assertThat(cli.run("token", "list").err()).contains("until they are confirmed");
      cli.out("token", "confirm", "--all");
      assertThat(ann.run("jobs").code()).isZero();
      assertThat(cli.out("run", "--", "echo", "after")).isEqualTo("after\n");
      assertThat(cli.run("status", "2").err()).contains("no job");
      assertThat(Long.parseLong(cli.out("submit", "--", "true").strip())).isGreaterThan(1_000_000);
    }
  }

  @Test
  void aMoveToPostgresPrintsOneLineThatAShellCanTake() throws Exception {
    PrivatePostgres postgres = PrivatePostgres.shared();
    String database = postgres.newDatabase() + "?sslmode=prefer";
    try (Cluster cluster = new Cluster(folder, "{}")) {
      cluster.cli().out("backup", "monday.db");
    }
    try (CandorProcess restore =
        CandorProcess.start(
            folder,
            postgres.environment(),
            "restore",
            "monday.db",
            "--latest",
            "--database",
            database)) {
      assertThat(restore.awaitExit())
          .isEqualTo(
              new Result(
                  0,
                  "",
                  "Restored monday.db; start the server with --database '%s'.\n"
                      .formatted(database)));
    }
  }

  @Test
  void whatCannotBeDoneIsSaidInOneSentenceAndLeavesNothing() {
    Cli cli = new Cli(folder);

    assertThat(cli.run("backup", "copy.db").err())
        .startsWith("candor: cannot back the store up: there is no file")
        .hasLineCount(1);
    assertThat(cli.run("restore", "copy.db").code()).isEqualTo(1);
    Result secret =
        cli.run("restore", "copy.db", "--database", "postgresql://a:hunter2@127.0.0.1:1/x");
    assertThat(secret.code()).isEqualTo(2);
    assertThat(secret.err()).contains("PGPASSWORD").doesNotContain("hunter2");
    assertThat(folder).isEmptyDirectory();
  }
}
