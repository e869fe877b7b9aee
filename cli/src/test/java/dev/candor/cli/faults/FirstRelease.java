package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.testkit.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The jars of the first release, built from this clone's history. */
final class FirstRelease {
  static final String COMMIT = "3a3d6c2";

  private FirstRelease() {}

  static CandorProcess.Jvm build(Path temporary) throws Exception {
    Needs.that(
        new ProcessBuilder("sh", "-c", "command -v mvn && git cat-file -e " + COMMIT)
                .start()
                .waitFor()
            == 0,
        "git, mvn, and a clone with its history");
    Path log = temporary.resolve("log");
    Process build =
        new ProcessBuilder("bash", "../.ci/release", COMMIT).redirectError(log.toFile()).start();
    List<String> said = build.inputReader().lines().toList();
    assertThat(build.waitFor()).as(Files.readString(log)).isZero();
    return new CandorProcess.Jvm(List.of(), Path.of(said.getLast()));
  }
}
