package dev.candor.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** PostgreSQL's programs, where Debian's package puts them. They refuse to run as root. */
final class Programs {
  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
  private static final String ACCOUNT = "postgres";
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private Programs() {}

  static void assumeInstalled() {
    Needs.that(newest().isPresent(), "PostgreSQL; install the package postgresql");
  }

  /** Gives a file to the account that the programs run as. */
  static Path handOver(Path file) throws IOException {
    return ROOT
        ? Files.setOwner(
            file,
            file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT))
        : file;
  }

  /** The process is the program itself, so signals reach it. */
  static Process start(Path log, String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      Collections.addAll(
          command, "setpriv", "--reuid", ACCOUNT, "--regid", ACCOUNT, "--clear-groups");
    }
    command.add(newest().orElseThrow().resolve(program).toString());
    Collections.addAll(command, arguments);
    return new ProcessBuilder(command)
        .directory(VERSIONS.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  private static Optional<Path> newest() {
    return IntStream.iterate(30, version -> version >= 14, version -> version - 1)
        .mapToObj(version -> VERSIONS.resolve(version + "/bin"))
        .filter(folder -> Files.isExecutable(folder.resolve("postgres")))
        .findFirst();
  }
}
