package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.agent.disk.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Candor as an archive lays it out, with the real launcher, for scripts that a user might type. */
public final class Installation {
  private static Path home;

  private Installation() {}

  /** Every account may read it. */
  private static synchronized Path home() throws IOException {
    if (home == null) {
      Path made = Files.createTempDirectory("candor-installation");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(made)));
      Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rwxr-xr-x"));
      Caches.pack(Files.createDirectory(made.resolve("lib")));
      Files.copy(
          Path.of("../dist/bin/candor"),
          Files.createDirectory(made.resolve("bin")).resolve("candor"));
      Files.copy(
          Path.of("../launcher.sh"),
          Files.createDirectory(made.resolve("libexec")).resolve("launcher.sh"));
      Files.createFile(made.resolve("cache")); // So that no training starts.
      home = made;
    }
    return home;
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
    builder.environment().putAll(env);
    builder.environment().put("PATH", home() + "/bin:/usr/sbin:/usr/bin:/sbin:/bin");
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
