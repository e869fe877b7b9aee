package dev.candor.cli.training;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One cache, and the JVMs that make it.
 *
 * @param tuning options of the JVM that change which classes it loads
 * @param work a folder for what is not kept
 */
record Cache(Path file, List<Path> jars, List<String> tuning, Path work) {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  /**
   * A cache serves only JVMs with these. Mapped at its own address it needs no patching, which
   * would touch every page and keep processes from sharing them. It holds no machine code, which
   * JDK 25 would run unchecked on any processor that shares the folder.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-XX:+UseCompactObjectHeaders",
          "--enable-native-access=ALL-UNNAMED",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:ArchiveRelocationMode=0",
          "-XX:-AOTAdapterCaching");

  /** The command that runs a lesson and notes what it loads. */
  List<String> recording(Class<?> lesson, List<String> arguments) {
    List<String> command = java("record");
    command.add(lesson.getName());
    command.addAll(arguments);
    return command;
  }

  void record(Class<?> lesson, List<String> arguments, Map<String, String> env)
      throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(recording(lesson, arguments));
    command.environment().putAll(env);
    run(command.directory(work.toFile()));
  }

  void assemble() throws IOException, InterruptedException {
    List<String> command = java("create");
    command.add("-XX:AOTCache=" + file);
    run(new ProcessBuilder(command));
  }

  /** The lines of a file for {@code java @FILE}, which starts a JVM from this cache. */
  List<String> argumentFile() {
    return argumentFile(
        Stream.of(OPTIONS, tuning, List.of("-XX:AOTCache=" + file)).flatMap(List::stream).toList(),
        jars);
  }

  static List<String> argumentFile(List<String> options, List<Path> jars) {
    return Stream.concat(options.stream(), Stream.of("-cp", classPath(jars)))
        .map(word -> word.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"))
        .map(word -> '"' + word + '"')
        .toList();
  }

  static void run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.inheritIO().start();
    try {
      if (!process.waitFor(PATIENCE) || process.exitValue() != 0) {
        throw new IOException("a step of the training failed; its output is above");
      }
    } finally {
      process.destroyForcibly();
    }
  }

  private List<String> java(String mode) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(tuning);
    Collections.addAll(
        command,
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        // Profiles of the lessons would only have the JIT compile what ran once.
        "-XX:-AOTRecordTraining",
        "-Xlog:aot=error",
        "-XX:AOTMode=" + mode,
        "-XX:AOTConfiguration=" + work.resolve(file.getFileName() + ".recorded"),
        "-Djava.io.tmpdir=" + work,
        "-cp",
        classPath(jars));
    return command;
  }

  private static String classPath(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}
