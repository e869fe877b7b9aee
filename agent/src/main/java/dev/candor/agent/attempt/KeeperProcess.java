package dev.candor.agent.attempt;

import dev.candor.agent.disk.Trees;
import dev.candor.agent.keeper.Keeper;
import dev.candor.agent.keeper.KeeperMessage;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Starts a keeper. */
final class KeeperProcess {
  private static final String CODE = "code";
  private static final long LONGEST_LOG_BYTES = 1 << 20;
  static final String LOG = "log";
  private static final String VERSION = "version";

  private KeeperProcess() {}

  /** Of the keeper that last started in the folder. The first ones left no note of it. */
  static long version(Path folder) throws IOException {
    Path file = folder.resolve(VERSION);
    String text = Files.exists(file) ? Files.readString(file) : "";
    return text.matches("\\d{1,9}") ? Long.parseLong(text) : 1;
  }

  static boolean isRunning(Path folder) throws IOException {
    try (FileChannel file =
            FileChannel.open(folder.resolve(Keeper.LOCK), StandardOpenOption.WRITE);
        FileLock lock = file.tryLock()) {
      return lock == null;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  /** Empty if one already has the folder. */
  static Optional<Process> start(Path folder) throws IOException {
    try (FileChannel file =
            FileChannel.open(
                folder.resolve(Keeper.LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = file.tryLock()) {
      if (lock == null) {
        return Optional.empty();
      }
      install(folder.resolve(CODE));
      if (version(folder) != KeeperMessage.VERSION) {
        Files.writeString(folder.resolve(VERSION), Long.toString(KeeperMessage.VERSION));
      }
      if (folder.resolve(LOG).toFile().length() > LONGEST_LOG_BYTES) {
        Files.delete(folder.resolve(LOG));
      }
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms8m",
                "-Xmn2m",
                "-Xmx512m",
                "-Xss256k",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:CompileThresholdScaling=0.02",
                // The excluded code only links lambdas at the start; compiling it takes 5 MiB.
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=exclude,jdk.internal.classfile.*::*",
                "-XX:-UsePerfData",
                // With these it shares the pages of the JDK's classes with the agent.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:ArchiveRelocationMode=0",
                "-XX:+UseCompactObjectHeaders",
                "-XX:TrimNativeHeapInterval=2000",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                CODE,
                Keeper.class.getName())
            .directory(folder.toFile())
            .redirectInput(Path.of("/dev/null").toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve(LOG).toFile()));
    // No token; but it must spell paths as the agent does.
    builder.environment().keySet().retainAll(Set.of("LANG", "LC_ALL", "LC_CTYPE"));
    return Optional.of(builder.start());
  }

  /**
   * The keeper runs from its own copy, which no upgrade replaces under it. Files that are the same
   * stay, so that a keeper starts on a full disk too.
   */
  private static void install(Path copy) throws IOException {
    Path source;
    try {
      source = Path.of(Keeper.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    if (Files.isRegularFile(source)
        && Files.isRegularFile(copy)
        && Files.mismatch(source, copy) < 0) {
      return;
    }
    Trees.delete(copy);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(source.relativize(file)));
      }
    }
  }
}
