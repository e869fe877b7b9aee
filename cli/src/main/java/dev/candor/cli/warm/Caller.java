package dev.candor.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.command.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A launcher that has knocked, as /proc shows it. So its variables are exactly those that it was
 * given, with the exported functions that its shell drops.
 *
 * @param script as it was called
 */
record Caller(
    Knock knock,
    String script,
    List<String> arguments,
    Map<String, String> env,
    Path folder,
    Surroundings surroundings) {

  /** Files that are others for each process that opens them. */
  private static final Pattern OWN_FILE =
      Pattern.compile("/dev/+(fd|std|tty)|/proc/+(thread-)?self");

  /** Throws unless the process with that id is the one that holds this FIFO. */
  static Caller of(Knock knock, Object fifo) throws IOException {
    Path process = knock.process();
    String line = new String(Files.readAllBytes(process.resolve("cmdline")), UTF_8);
    List<String> words = List.of(line.split("\0", -1));
    // Each word ends with a zero, so the list has an empty one too many.
    int first = words.size() - 1 - knock.arguments();
    Map<String, String> env = Shell.variables(Files.readAllBytes(process.resolve("environ")));
    Path folder = Files.readSymbolicLink(process.resolve("cwd"));
    Surroundings surroundings = Surroundings.of(process, env);
    if (first < 1
        || knock.arguments() == 0
        || !fifo.equals(Files.getAttribute(process.resolve("fd/5"), "fileKey"))) {
      throw new IOException("another process has that id here");
    }
    return new Caller(
        knock,
        words.get(first - 1),
        words.subList(first, words.size() - 1),
        env,
        folder,
        surroundings);
  }

  boolean runs(Path launcher) {
    return isSame(folder.resolve(script), launcher);
  }

  /** Such a launcher knocks only to say that it is there. */
  boolean isDaemonOrRun() {
    return List.of("agent", "up", "run").contains(arguments.getFirst());
  }

  boolean mayHoldAnAgent() {
    return arguments.getFirst().equals("run") ? arguments.contains("--local") : isDaemonOrRun();
  }

  /** Whether a file that it may name would be another, or none, for the warm JVM. */
  boolean needsItsOwnProcess() {
    Stream<String> settings =
        env.entrySet().stream()
            .filter(
                pair ->
                    Stream.of("CANDOR_", "SLURM_", "SBATCH_").anyMatch(pair.getKey()::startsWith))
            .map(Map.Entry::getValue);
    // The folder may have been deleted or covered, or have a name that Java cannot spell.
    return Shell.isMangled(folder.toString())
        || !isSame(folder, knock.process().resolve("cwd"))
        || Stream.concat(arguments.stream(), settings).anyMatch(this::namesOwnFile);
  }

  /** A pipe or a device could also hold the warm JVM up long after its caller has gone. */
  private boolean namesOwnFile(String word) {
    Path file = folder.resolve(word.replaceFirst("^--[\\w-]+=", ""));
    boolean isSpecial =
        Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
    return OWN_FILE.matcher(word).find()
        || OWN_FILE.matcher(file.toString()).find()
        || (isSpecial && !file.toString().equals("/dev/null"));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException _) {
      return false;
    }
  }

  /** Without its variables, which may hold secrets. */
  @Override
  public String toString() {
    return "the launcher " + knock.pid();
  }
}
