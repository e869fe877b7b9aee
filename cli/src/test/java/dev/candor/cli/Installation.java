package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.disk.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Candor as an archive lays it out, with the real launcher, for scripts that a user might type. */
public final class Installation {
  /** The checkout's, for agents that run without a launcher. */
  public static final Path LIBEXEC = Path.of("../libexec").toAbsolutePath().normalize();

  private static Path home;

  private Installation() {}

  /** Every account may read it. */
  private static synchronized Path home() throws IOException {
    if (home == null) {
      Path made = scripts();
      Caches.pack(Files.createDirectory(made.resolve("lib")));

      Files.createFile(made.resolve("cache")); // So that no training starts.
      home = made;
    }
    return home;
  }

  private static Path scripts() throws IOException {
    Path made = Files.createTempDirectory("candor-installation");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(made)));
    Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.copy(
        Path.of("../dist/bin/candor"),
        Files.createDirectory(made.resolve("bin")).resolve("candor"));
    try (Stream<Path> files = Files.walk(LIBEXEC)) {
      for (Path file : files.toList()) {
        Files.copy(
            file,
            made.resolve("libexec").resolve(LIBEXEC.relativize(file).toString()),
            LinkOption.NOFOLLOW_LINKS);
      }
    }
    Files.copy(Path.of("../launcher.sh"), made.resolve("libexec/launcher.sh"));
    return made;
  }

  /**
   * The variables of a user of another one, which starts from the tests' caches and has Slurm's
   * commands.
   */
  public static Map<String, String> trained() throws IOException {
    Path made = scripts();
    Files.createSymbolicLink(made.resolve("lib"), Caches.trained().resolve("lib"));
    String jdk = System.getProperty("java.home");
    // The launcher's name for the cache of this build.
    Result linked =
        run(
            made,
            Map.of("PATH", "/usr/bin:/bin", "JDK", jdk, "CACHE", Caches.trained().toString()),
            "sh",
            "-ec",
            """
        name=$(stat -L -c '%n %i %s %y' "$PWD/lib/candor-cli.jar" "$JDK/lib/modules" 2>/dev/null | cksum)
        mkdir cache && ln -s "$CACHE" "cache/${name%% *}"
        """);
    assertThat(linked.code()).isZero();
    return Map.of("PATH", made + "/bin:" + made + "/libexec/slurm:/usr/sbin:/usr/bin:/sbin:/bin");
  }

  private static void delete(Path folder) {
    try {
      Trees.delete(folder);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** Runs a bash script, with only these variables and a PATH that has candor. */
  public static Result bash(Path folder, Map<String, String> env, String script)
      throws IOException {
    return run(folder, env, "bash", "-c", script);
  }

  public static ProcessBuilder builder(Path folder, Map<String, String> env, String... command)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("CANDOR_WARM_SECONDS", "0");
    builder.environment().putAll(env);
    if (!env.containsKey("PATH")) {
      builder.environment().put("PATH", home() + "/bin:/usr/sbin:/usr/bin:/sbin:/bin");
    }
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  public static Result run(Path folder, Map<String, String> env, String... command)
      throws IOException {
    Path out = Files.createTempFile(folder, "script", ".out");
    Path err = Files.createTempFile(folder, "script", ".err");
    Process process =
        builder(folder, env, command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    process.getOutputStream().close();
    process
        .onExit()
        .completeOnTimeout(process, 2 * CandorProcess.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    return new Result(
        process.onExit().join().exitValue(),
        new String(Files.readAllBytes(out), UTF_8),
        new String(Files.readAllBytes(err), UTF_8));
  }
}
