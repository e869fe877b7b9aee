package dev.candor.slurm.process;

import java.nio.file.Path;
import java.util.Optional;

/** The folder of an installation's shell programs, which its launcher names. */
public final class Libexec {
  private Libexec() {}

  /** Empty in a JVM that was started without the launcher. */
  public static Optional<Path> folder() {
    return Optional.ofNullable(System.getProperty("candor.libexec")).map(Path::of);
  }

  /** As a whole path. Without the launcher, the working folder is taken for the installation. */
  public static Path program(String name) {
    return folder().orElse(Path.of("libexec")).resolve(name).toAbsolutePath();
  }
}
