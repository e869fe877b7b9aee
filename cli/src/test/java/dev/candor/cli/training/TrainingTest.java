package dev.candor.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Caches;
import dev.candor.cli.Main;
import dev.candor.cli.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real training, and JVMs that must start from what it has made. */
class TrainingTest {
  private static Path trained;

  @TempDir Path folder;

  @BeforeAll
  static void train() throws IOException {
    trained = Caches.trained();
    assertThat(trained.resolve("commands"))
        .as(Files.readString(trained.resolve("log")))
        .isNotEmptyDirectory();
  }

  private Result java(String... arguments) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .directory(folder.toFile());
    builder.command().add("-XX:TieredStopAtLevel=1");
    Collections.addAll(builder.command(), arguments);
    builder.environment().clear();
    builder.environment().put("XDG_DATA_HOME", folder.toString());
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }

  @ParameterizedTest
  @CsvSource({
    "status, -XX:+UseSerialGC, dev.candor.model.api.AttemptView",
    "server, -XX:+UseG1GC, dev.candor.server.Server",
    "simulate, -XX:+UseG1GC, dev.candor.scheduler.Scheduler"
  })
  void aCommandsClassesComeFromItsCache(String command, String collector, String used)
      throws Exception {
    Result result =
        java(
            collector,
            "-XX:AOTMode=on",
            "-Xlog:class+load",
            "@" + trained.resolve("commands").resolve(command),
            Main.class.getName(),
            command,
            "--help");
    assertThat(result.code()).as(result.err()).isZero();
    assertThat(result.out()).contains(" " + used + " source: shared objects file");
  }

  @Test
  void aMistakeThatWasNeverRehearsedGetsItsSentenceOnTheShortClassPath() throws Exception {
    Files.writeString(folder.resolve("bad.yaml"), "queus: {}");
    Result result =
        java(
            "@" + trained.resolve("commands/config"),
            Main.class.getName(),
            "config",
            "check",
            "bad.yaml");
    assertThat(result.err()).contains("did you mean \"queues\"").hasLineCount(1);
  }

  @Test
  void itLeavesNoDataBehindAndAFailureIsNotTriedAgain() throws Exception {
    assertThat(trained.resolve("work")).doesNotExist();

    Path noJars = Files.createDirectory(folder.resolve("lib"));
    Result result =
        java(
            "-cp",
            System.getProperty("java.class.path"),
            Training.class.getName(),
            noJars.toString(),
            "cache");
    assertThat(result.code()).isOne();
    assertThat(folder.resolve("cache/commands")).isEmptyDirectory();
    assertThat(folder.resolve("cache/work")).doesNotExist();
  }
}
