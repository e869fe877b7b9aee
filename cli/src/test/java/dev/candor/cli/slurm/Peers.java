package dev.candor.cli.slurm;

import dev.candor.testkit.Needs;
import java.nio.file.Files;
import java.nio.file.Path;

/** Programs from conda-forge, where .ci/run puts them. */
final class Peers {
  private Peers() {}

  static Path folder(String name) {
    Path folder = Path.of(System.getProperty("user.home"), ".cache/candor-peers", name);
    Needs.that(
        Files.isDirectory(folder.resolve("bin")),
        name + " from conda-forge, which .ci/run installs");
    return folder;
  }

  static Path resource(String name) {
    return Path.of("src/test/resources/dev/candor/cli/slurm", name).toAbsolutePath();
  }
}
