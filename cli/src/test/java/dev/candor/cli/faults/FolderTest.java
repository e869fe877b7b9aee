package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.Missing;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task runs in its folder and under its account, or not at all. */
class FolderTest {
  @TempDir static Path folder;
  private static ProcessCluster cluster;

  /** The scheduler packs, so it tries the smaller node first, which lacks things. */
  @BeforeAll
  static void start() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.createDirectories(folder.resolve("share/project"));
    cluster = new ProcessCluster(folder);
    cluster.startServer("{}");
    cluster.startAgentAfter(
        "mount -t tmpfs none share; grep -v ^daemon: /etc/passwd >passwd; mount --bind passwd /etc/passwd",
        "bare",
        1);
    cluster.startAgent("whole", 4);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Cli in(String path, Cli cli) {
    return new Cli(folder.resolve(path), cli.env(), 0, "");
  }

  @Test
  void aNodeThatLacksTheFolderIsPassedOverAtNoCost() throws IOException {
    String job =
        in("share/project", cluster.cli())
            .out("submit", "--", "sh", "-c", "echo 1 > result")
            .strip();

    assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(folder.resolve("share/project/result")).hasContent("1");
    assertThat(cluster.attempts(job))
        .extracting(AttemptView::node, AttemptView::missing)
        .containsExactly(tuple("bare", Missing.FOLDER), tuple("whole", null));
    assertThat(cluster.metrics())
        .contains("candor_nodes_passed_over_total{missing=\"folder\",queue=\"default\"}");
  }

  @Test
  void soIsOneThatLacksTheAccount() {
    assertThat(
            cluster
                .cliOf("daemon", Role.USER)
                .out("run", "--", "sh", "-c", "echo $(id -un) $CANDOR_NODE $CANDOR_ATTEMPT"))
        .isEqualTo("daemon whole 2\n");
  }

  @Test
  void aFolderThatNoNodeLetsItEnterFailsTheJobWhichScratchMends() throws IOException {
    Path closed =
        Files.createDirectory(
            folder.resolve("closed"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Cli cli = in("closed", cluster.cliOf("bin", Role.USER));

    Result failed = cli.run("run", "--retries", "5", "--", "touch", "result");

    assertThat(failed.code()).isNotZero();
    assertThat(failed.err()).contains(closed.toString(), "bare, whole", "--scratch");
    assertThat(closed).isEmptyDirectory();
    assertThat(cli.out("run", "--scratch", "--", "pwd")).contains("candor-scratch-");
  }

  @Test
  void anOutputFileHasBothStreamsOfEveryAttemptAndIsTheUsersOwn() throws IOException {
    Path home = Files.createDirectory(folder.resolve("home"));
    Files.setAttribute(home, "unix:uid", 2);
    Cli cli = in("home", cluster.cliOf("bin", Role.USER));

    String job =
        cli.out(
                "submit",
                "-n2",
                "--retries=1",
                "--retry-delay=1ms",
                "--output",
                "logs/%j_%t.out",
                "--",
                "sh",
                "-c",
                "seq 1000000; echo end >&2; [ $CANDOR_ATTEMPT = 2 ]")
            .strip();

    assertThat(cluster.awaitEnd(job).state()).isEqualTo(JobState.SUCCEEDED);
    for (int task : List.of(0, 1)) {
      Path file = home.resolve("logs/" + job + "_" + task + ".out");
      assertThat(file).hasSize(2 * (6_888_896 + 4));
      assertThat(Files.getOwner(file).getName()).isEqualTo("bin");
    }
    assertThat(cli.out("logs", job, "--task", "1", "--stream", "stderr")).isEqualTo("end\n");
  }

  @Test
  void outputThatHasNowhereToGoIsNoSuccess() {
    Cli cli = cluster.cliOf("bin", Role.USER);

    Result forbidden = cli.run("run", "--output", "config.yaml", "--", "echo", "ran");
    Result full = cli.run("run", "--output", "/dev/full", "--", "echo", "ran");

    assertThat(forbidden.out()).isEmpty();
    assertThat(forbidden.err()).contains("config.yaml", "Permission denied");
    assertThat(full.code()).isNotZero();
    assertThat(full.err()).contains("output file is incomplete: No space left");
    assertThat(cli.run("submit", "--output", "~/out", "--", "true").err())
        .contains("give an absolute path");
    assertThat(cli.run("submit", "--scratch", "--output", "out", "--", "true").err())
        .contains("would be in a scratch folder");
    assertThat(cli.run("submit", "-n2", "--output", "one.out", "--", "true").err())
        .contains("put %t in its name");
    assertThat(cli.run("submit", "--output", "%q", "--", "true").err())
        .contains("\"%q\" is not a known placeholder");
  }

  @Test
  void aFileThatHangsHoldsUpOnlyItsOwnTask() throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "mkfifo $(seq -f pipe%g 0 7)")
                .directory(folder.toFile())
                .start()
                .waitFor())
        .isZero();
    String hanging =
        cluster.submit("{command: echo, count: 8, resources: {cpu: 0.01}, output: pipe%t}");

    assertThat(cluster.cli().out("run", "--cpu=0.01", "--output", "sound", "--", "echo", "through"))
        .isEqualTo("through\n");
    assertThat(cluster.client().job(hanging).value().tasks().running()).isEqualTo(8);

    cluster.client().cancel(hanging);
    assertThat(cluster.awaitEnd(hanging).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aJobFailsWhenTheLastNodeThatItHadNotTriedIsRemoved() {
    CandorProcess last = cluster.startAgent("last", 1);
    cluster.client().drain("last", null);
    String job = cluster.submit("{command: pwd, workdir: /no/such}");
    cluster.await(
        "both others",
        () ->
            cluster.attempts(job).stream().filter(attempt -> attempt.missing() != null).count()
                == 2);
    assertThat(cluster.client().job(job).value().waiting().reason())
        .isEqualTo(WaitReason.NODES_UNAVAILABLE);

    cluster.cli().out("remove", "last");

    assertThat(cluster.awaitEnd(job).message()).contains("/no/such", "--scratch");
    last.awaitExit();
  }

  @Test
  void aTemporaryFolderThatCannotBeMadeIsNotPassedOverInSilence() {
    Cli cli = cluster.cli().with("TMPDIR", "/proc/none");

    assertThat(cli.run("run", "--", "true").err()).contains("launch_failed", "--env TMPDIR=");
    assertThat(cli.out("run", "--env", "TMPDIR=", "--", "printenv", "TMPDIR"))
        .startsWith("/tmp/candor-");
  }
}
