package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real containers, through a root agent and Podman. */
class ContainerTest {
  /** It leaves a child that ignores SIGTERM, and notes the numbers of both. */
  private static final String LASTING =
      """
      setsid sh -c 'trap "" TERM; sleep 600' &
      echo $$ $! > "$CANDOR_JOB.log"
      until [ -e "$CANDOR_JOB.finish" ]; do sleep 0.1; done
      exit 9
      """;

  @TempDir static Path folder;
  private static Podman podman;
  private static ProcessCluster cluster;
  private static CandorProcess agent;

  @BeforeAll
  static void start() throws IOException {
    podman = new Podman(folder);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    cluster = new ProcessCluster(folder);
    cluster.startServer("{}");
    startAgent();
  }

  private static void startAgent() {
    agent =
        ProcessCluster.connected(
            cluster.spawnAgent(cluster.address(), podman.environment(), "n1", 4));
  }

  @AfterEach
  void nothingIsLeft() throws IOException {
    assertThat(podman.containers()).isEmpty();
    assertThat(folder.resolve("n1/containers")).isEmptyDirectory();
    assertThat(Files.readString(Path.of("/proc/self/mountinfo"))).doesNotContain(folder.toString());
    assertThat(cluster.log()).noneMatch(line -> line.matches("\\S+ (WARN|ERROR) .*"));
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private static String job(String script, String... fields) {
    return "image: %s\n%s\ncommand: |\n%s"
        .formatted(Podman.IMAGE, String.join("\n", fields), script.indent(2));
  }

  private static AttemptView end(String job) {
    cluster.awaitEnd(job);
    assertThat(cluster.attempts(job)).hasSize(1);
    return cluster.attempts(job).getFirst();
  }

  private static String submitAsDaemon(String job, Path from) {
    String token = cluster.client().createToken("daemon", Role.USER).value().token();
    return new CandorClient(cluster.address(), token).submit(job, from).value().getFirst().id();
  }

  private static String startLasting(String first, String... fields) {
    String job = cluster.submit(job(first + "\n" + LASTING, fields));
    cluster.await("the task", () -> !cluster.lines(job + ".log").isEmpty());
    return job;
  }

  /** A dead process that nobody has reaped yet has no command. */
  private static long livingProcesses(String job) {
    return Stream.of(cluster.lines(job + ".log").getFirst().split(" "))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().command().isPresent())
        .count();
  }

  @Test
  void aStepAndStdinReachIntoTheContainer() {
    String job = startLasting("", "env: {COLOUR: red}", "grace: 1s");
    String script = "cat /etc/mark -; echo $COLOUR $PWD; exit 4";

    assertThat(cluster.cli().reading("typed\n").run("exec", job, "--", "sh", "-c", script))
        .isEqualTo(new Result(4, "inside\ntyped\nred " + folder + "\n", ""));
    assertThat(cluster.cli().out("exec", "-t", job, "--", "stty", "size")).contains("24 80");
    cluster.cli().out("cancel", job);
    cluster.awaitEnd(job);
    assertThat(cluster.cli().reading("hi\n").out("run", "--image", Podman.IMAGE, "--", "cat"))
        .isEqualTo("hi\n");
    assertThat(
            cluster.cli().reading("cat /etc/mark; exit 5\n").run("shell", "--image", Podman.IMAGE))
        .extracting(Result::code, Result::out)
        .containsExactly(5, "inside\n");
    // A shell returns when its step has ended, and its job ends after that.
    cluster.awaitEnd(Long.toString(Long.parseLong(job) + 2));
  }

  @Test
  void aUsersTaskHasTheImageItsAccountFolderAndVariables() throws IOException {
    Path work = Files.createDirectory(folder.resolve("a,b:c \"d\""));
    Files.setAttribute(work, "unix:uid", 1);
    String script =
        """
        cat /etc/mark; id -un; id -G; pwd; grep CapBnd /proc/self/status
        echo "$FROM $CONTAINER_HOST $CANDOR_NODE [$CUDA_VISIBLE_DEVICES] [${CANDOR_TOKEN%%:*}]"
        touch "$CANDOR_CHECKPOINT" made
        """;
    String job = submitAsDaemon(job(script, "env: {CONTAINER_HOST: 'no \"such\" host'}"), work);

    AttemptView attempt = end(job);
    assertThat(attempt.termination()).as(attempt.toString()).isEqualTo(Termination.SUCCEEDED);
    assertThat(cluster.stdout(job).lines())
        .containsExactly(
            "inside",
            "daemon",
            "1",
            work.toString(),
            "CapBnd:\t0000000000000000",
            "image no \"such\" host n1 [] [candor_task]");
    assertThat(attempt.workdir()).isEqualTo(work.toString());
    assertThat(Files.getOwner(work.resolve("made")).getName()).isEqualTo("daemon");
    assertThat(cluster.node("n1").containerRuntime()).isEqualTo("podman");
  }

  @Test
  void aFolderThatTheAccountCannotReachIsNeverMounted() throws IOException {
    Path open = Files.createDirectories(folder.resolve("closed/open"));
    Files.setPosixFilePermissions(open.getParent(), PosixFilePermissions.fromString("rwx------"));
    String named = submitAsDaemon(job("true", "workdir: " + open), folder);
    String implied = submitAsDaemon(job("test ! -e " + open), open);

    assertThat(end(named).termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(end(named).message()).contains(open.toString(), "none that daemon may enter");
    assertThat(end(implied).missing()).isEqualTo(Missing.FOLDER);
  }

  @Test
  void aMissingImageOrProgramIsToldFromTheSameCodeOfTheTasksOwn() {
    String noImage = cluster.submit("{image: localhost/absent, command: ['true']}");
    String noProgram = cluster.submit("{image: " + Podman.IMAGE + ", command: [absent]}");
    String own125 = cluster.submit(job("exit 125"));
    String own127 = cluster.submit(job("echo my own fault >&2; exit 127"));

    assertThat(Stream.of(noImage, noProgram).map(ContainerTest::end))
        .allMatch(attempt -> attempt.termination() == Termination.LAUNCH_FAILED)
        .allMatch(attempt -> attempt.message().contains("absent"));
    assertThat(Stream.of(own125, own127).map(ContainerTest::end))
        .extracting(AttemptView::termination, AttemptView::exitCode)
        .containsExactly(tuple(Termination.FAILED, 125), tuple(Termination.FAILED, 127));
    assertThat(end(own127).stderrTail()).contains("my own fault");
  }

  @Test
  void onlyTheKernelsWordIsOutOfMemory() {
    assumeFalse(
        cluster.node("n1").notEnforced().contains("memory"), "no cgroup limits memory here");
    String limit = "resources: {memory: 128Mi}";
    String hog = cluster.submit(job("dd if=/dev/zero of=/dev/null bs=512M count=1; exit 0", limit));
    String killed = cluster.submit(job("kill -9 $$", limit));

    assertThat(end(hog).termination()).isEqualTo(Termination.OUT_OF_MEMORY);
    assertThat(end(hog).exitCode()).isZero();
    assertThat(end(hog).usage().peakMemoryBytes()).isBetween(64L << 20, 129L << 20);
    assertThat(end(killed).termination()).isEqualTo(Termination.FAILED);
    assertThat(end(killed).message()).contains("137", "signal 9");
  }

  @Test
  void aStopIsOneSigtermAndThenSigkillAndLeavesNoProcess() {
    String[] knownToRunc = Path.of("/run/runc").toFile().list();
    String obeys = startLasting("", "grace: 1s");
    String resists = startLasting("trap 'echo term >> $CANDOR_JOB.log' TERM", "grace: 5s");
    List.of(obeys, resists).forEach(cluster.client()::cancel);

    for (String job : List.of(obeys, resists)) {
      assertThat(end(job).termination()).isEqualTo(Termination.CANCELLED);
      assertThat(livingProcesses(job)).isZero();
    }
    assertThat(cluster.lines(resists + ".log").stream().skip(1)).containsExactly("term");
    assertThat(Path.of("/run/runc").toFile().list())
        .isSubsetOf(Stream.ofNullable(knownToRunc).flatMap(Arrays::stream).toList());
  }

  @Test
  void aChildGetsSigtermAndItsGraceThoughItsParentDiesAtOnce() throws IOException {
    Files.writeString(
        folder.resolve("train.sh"),
        "trap 'sleep 1; echo saved >>trained; exit' TERM; echo began >trained; while :; do sleep 0.1; done");
    String job = cluster.submit(job("sh train.sh && echo done", "grace: 1h"));
    cluster.await("the task", () -> !cluster.lines("trained").isEmpty());

    cluster.client().cancel(job);

    assertThat(end(job).termination()).isEqualTo(Termination.CANCELLED);
    assertThat(cluster.lines("trained")).containsExactly("began", "saved");
  }

  @Test
  void nothingOfTheSubmittersShellEntersUnlessItIsNamed() {
    Cli cli = cluster.cli().with("NAMED", "1").with("OTHER", "2");

    assertThat(
            cli.out(
                "run",
                "--image",
                Podman.IMAGE,
                "-e",
                "NAMED",
                "--output",
                "kept",
                "--",
                "sh",
                "-c",
                "echo $NAMED ${OTHER-none}"))
        .isEqualTo("1 none\n");
    assertThat(folder.resolve("kept")).hasContent("1 none");
    cluster.await(
        "the container to go", () -> folder.resolve("n1/containers").toFile().list().length == 0);
  }

  @Test
  void anEndWhileTheAgentIsDeadIsReportedTruly() throws IOException {
    String job = startLasting("");
    agent.kill();
    assertThat(livingProcesses(job)).isEqualTo(2);
    Files.createFile(folder.resolve(job + ".finish"));
    cluster.await("the container's end", () -> livingProcesses(job) == 0);
    startAgent();

    assertThat(end(job).termination()).isEqualTo(Termination.FAILED);
    assertThat(end(job).exitCode()).isEqualTo(9);
  }
}
