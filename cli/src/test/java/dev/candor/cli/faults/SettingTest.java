package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.cli.Installation;
import dev.candor.cli.Result;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job finds what the same command would have found in the shell that submitted it. */
class SettingTest {
  @TempDir static Path folder;
  private static ProcessCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new ProcessCluster(folder);
    cluster.startServer("{}");
    cluster.startAgent("n1", 4);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Result typed(String script) throws IOException {
    return Installation.bash(folder, cluster.cli().env(), script);
  }

  private static List<String> printed(String script) throws IOException {
    Result result = typed("set -e\n" + script);
    assertThat(result.code()).as(result.err()).isZero();
    return result.out().lines().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-- bash probe.sh", "probe.yaml", "probe.sh"})
  void theProgramVariablesFunctionsUmaskAndLimitsAreTheShells(String what) throws IOException {
    Files.writeString(
        folder.resolve("probe.yaml"), "command: module --version >/dev/null && bash probe.sh");
    Files.writeString(
        folder.resolve("probe.sh"),
"""
#!/bin/bash
python3; module load r; printf '%s|' "$SEED" "$LINES_OF" "${CANDOR_TOKEN%%:*}" "${COPY-none}"; echo
umask; ulimit -Ss; ulimit -Sn; rm -f private; touch private; stat -c %a private
""");

    assertThat(
            printed(
"""
mkdir -p venv/bin; printf '#!/bin/sh\\necho of the virtualenv\\n' >venv/bin/python3; chmod +x venv/bin/python3
module() { echo "module $*"; }; export -f module
export PATH=$PWD/venv/bin:$PATH SEED=7 LINES_OF=$'a "b"\\n$c' COPY=$CANDOR_TOKEN
umask 077; ulimit -Ss 4096; ulimit -Sn 1000
candor run\s"""
                    + what))
        .containsExactly(
            "of the virtualenv",
            "module load r",
            "7|a \"b\"",
            "$c|candor_task|none|",
            "0077",
            "4096",
            "1000",
            "600");
  }

  @Test
  void withACleanEnvironmentOnlyWhatIsNamedGoesAlong() {
    Cli cli = cluster.cli().with("SEED", "7").with("OTHER", "8");

    assertThat(
            cli.out(
                "run",
                "--clean-env",
                "--env",
                "SEED",
                "--",
                "sh",
                "-c",
                "echo $SEED ${OTHER-none}"))
        .isEqualTo("7 none\n");
    assertThat(cli.run("run", "--env", "UNSET", "--", "true").err())
        .contains("\"UNSET\" is not set here")
        .hasLineCount(1);
  }

  @Test
  void theTemporaryFolderIsTheSubmittersOrElseTheAttemptsAlone() throws IOException {
    Files.writeString(
        folder.resolve("tmp.sh"),
        "#!/bin/sh\necho $TMPDIR; stat -c %a $TMPDIR; touch $TMPDIR/left");
    Path own = Files.createDirectory(folder.resolve("own"));

    assertThat(cluster.cli().with("TMPDIR", own.toString()).out("run", "tmp.sh"))
        .startsWith(own + "\n");
    assertThat(own.resolve("left")).exists();

    List<String> first = cluster.cli().out("run", "tmp.sh").lines().toList();
    List<String> second = cluster.cli().out("run", "--", "sh", "tmp.sh").lines().toList();
    assertThat(first.getFirst()).isNotEqualTo(second.getFirst());
    for (List<String> lines : List.of(first, second)) {
      assertThat(lines.getLast()).isEqualTo("700");
      cluster.await("its deletion", () -> !Files.exists(Path.of(lines.getFirst())));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
"""
candor submit -- echo $'caf\\xe9'                                                   | argument
NAME=$'caf\\xe9' candor submit -- true                                              | NAME
mkdir $'caf\\xe9'; (cd $'caf\\xe9'; candor submit -- true); s=$?; rmdir caf*; exit $s | current folder
""")
  void aByteThatIsNoUtf8IsRefusedByItsPlace(String script, String place) throws IOException {
    Result result = typed(script);

    assertThat(result.code()).isNotZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(place, "UTF-8").hasLineCount(1);
  }

  @Test
  void aDeletedFolderGetsASentence() throws IOException {
    Result result = typed("mkdir gone; cd gone; rmdir ../gone; candor submit -- true");

    assertThat(result.code()).isEqualTo(1);
    // The shell that runs the launcher may complain first.
    assertThat(result.err().lines().filter(line -> !line.contains("getcwd")))
        .containsExactly("candor: the current folder has been deleted; go to another.");
  }

  @Test
  void anInheritedSecretIsGivenByNoRouteAndGoesWithItsJobs() throws IOException {
    String secret = "cloud-key-" + UUID.randomUUID();
    Cli cli = cluster.cli().with("KEY", secret);
    Files.writeString(
        folder.resolve("wait.sh"),
        "#!/bin/sh\necho $KEY | wc -c; until [ -e open ]; do sleep 0.05; done");
    List<String> jobs = Stream.of(1, 2, 3).map(_ -> cli.out("submit", "wait.sh").strip()).toList();

    assertThat(timesStored(secret)).isEqualTo(1);
    assertThat(
            cli.out("status", jobs.getFirst(), "--json")
                + cli.out("jobs", "--json")
                + cli.out("why", jobs.getFirst(), "--json"))
        .doesNotContain(secret);

    Files.createFile(folder.resolve("open"));
    jobs.forEach(cluster::awaitEnd);
    assertThat(cluster.lines("slurm-" + jobs.getLast() + ".out"))
        .containsExactly("" + (secret.length() + 1));
    cluster.await("the secret to leave the disks", () -> !isInAnyFile(secret));
    assertThat(cluster.log()).noneMatch(line -> line.contains(secret));
  }

  private static long timesStored(String text) {
    return Jdbi.create("jdbc:sqlite:" + folder.resolve("server/candor.db"))
        .withHandle(
            handle ->
                handle
                    .select(
                        "SELECT content FROM inherited_variables UNION ALL SELECT definition FROM jobs")
                    .mapTo(String.class)
                    .list())
        .stream()
        .filter(row -> row.contains(text))
        .count();
  }

  private static boolean isInAnyFile(String text) {
    try {
      return new ProcessBuilder("grep", "-rqsF", text, "server", "n1")
              .directory(folder.toFile())
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  @Test
  void thePeakLeavesOutTheCacheOfFiles() {
    Needs.that(!cluster.node("n1").notEnforced().contains("memory"), "a cgroup for memory");
    String job =
        cluster.submit(
            "{command: 'dd if=/dev/zero of=big bs=1M count=200 conv=fsync; rm big', resources: {memory: 1Gi}}");
    cluster.awaitEnd(job);

    assertThat(cluster.attempts(job).getFirst().usage().peakMemoryBytes()).isLessThan(40L << 20);
  }
}
