package dev.candor.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.disk.Trees;
import dev.candor.cli.training.Training;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The launcher's caches, trained once on the tests' class path, and shared by the tests' JVMs. */
public final class Caches {
  private static final Path HOME = Path.of("target", "test-caches").toAbsolutePath();
  private static final List<Path> CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .filter(entry -> !entry.isEmpty() && !entry.endsWith("test-classes"))
          .map(Path::of)
          .toList();
  private static final Path FOLDER = HOME.resolve(Integer.toHexString(build().hashCode()));
  private static final Path COMMANDS = FOLDER.resolve("commands");

  private Caches() {}

  /** The JVM's arguments that load this command, from a cache if that saves time. */
  static List<String> argumentsFor(String command) throws IOException {
    // A few tests that were picked by name would not repay a training.
    if (System.getProperty("test") == null) {
      train(false);
    }
    return Stream.of(command, "server")
        .map(COMMANDS::resolve)
        .filter(Files::isRegularFile)
        .map(file -> List.of("@" + file))
        .findFirst()
        .orElse(List.of("-cp", System.getProperty("java.class.path")));
  }

  /** The folder that a training has left. */
  public static Path trained() throws IOException {
    train(true);
    return FOLDER;
  }

  private static synchronized void train(boolean awaitOthers) throws IOException {
    try (FileChannel file = FileChannel.open(Path.of(HOME + ".lock"), CREATE, WRITE);
        FileLock lock = awaitOthers ? file.lock() : file.tryLock()) {
      if (lock == null || Files.exists(COMMANDS)) {
        return;
      }
      Trees.delete(HOME);
      Path lib = pack(Files.createDirectories(FOLDER.resolve("lib")));
      new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-cp",
              lib + "/*",
              Training.class.getName(),
              lib.toString(),
              FOLDER.toString())
          .redirectErrorStream(true)
          .redirectOutput(FOLDER.resolve("log").toFile())
          .start()
          .onExit()
          .join();
    }
  }

  /** A cache is made from jars alone. */
  static Path pack(Path lib) throws IOException {
    for (Path entry : CLASS_PATH) {
      if (Files.isDirectory(entry)) {
        String jar = lib.resolve("candor-" + CLASS_PATH.indexOf(entry) + ".jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(tool.run(System.out, System.err, "cf0", jar, "-C", entry.toString(), "."))
            .isZero();
      } else {
        Files.copy(entry, lib.resolve(entry.getFileName()));
      }
    }
    return lib;
  }

  private static String build() {
    StringBuilder facts = new StringBuilder(Runtime.version().toString());
    for (Path entry : CLASS_PATH) {
      try (Stream<Path> files = Files.walk(entry)) {
        files.forEach(file -> facts.append(file).append(file.toFile().lastModified()));
      } catch (IOException fault) {
        throw new UncheckedIOException(fault);
      }
    }
    return facts.toString();
  }
}
