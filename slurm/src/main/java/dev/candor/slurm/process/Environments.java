package dev.candor.slurm.process;

import dev.candor.model.node.HostName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The variables of a program that is about to start. */
public final class Environments {
  private Environments() {}

  /**
   * One that this process has too is left alone, since it may hold bytes that Java cannot spell.
   */
  public static void replace(ProcessBuilder builder, Map<String, String> wanted) {
    Map<String, String> present = builder.environment();
    present.keySet().removeIf(name -> !wanted.containsKey(name));
    wanted.forEach(
        (name, value) -> {
          if (!value.equals(present.get(name))) {
            present.put(name, value);
          }
        });
  }

  /** Looks on the PATH and then in the folder, as Slurm does. */
  public static Optional<Path> findProgram(String name, Map<String, String> env, Path folder) {
    Stream<String> places =
        name.contains("/")
            ? Stream.of("")
            : Stream.of(
                (env.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin") + ":").split(":", -1));
    return places
        .map(place -> folder.resolve(place).resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** This machine's, without asking a name service. */
  public static String hostName() {
    try {
      return HostName.read();
    } catch (IOException notLinux) {
      return "localhost";
    }
  }
}
