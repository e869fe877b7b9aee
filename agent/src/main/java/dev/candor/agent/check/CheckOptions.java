package dev.candor.agent.check;

import dev.candor.agent.program.Program;
import dev.candor.agent.program.TimedProgram;
import dev.candor.model.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operator's programs, each a path or a name in the agent's PATH, and their times.
 *
 * @param timeout for one run of a check
 * @param sharedFolders checked beside the network file systems that are mounted
 * @param prologTimeout for one run of the prolog or the epilog
 */
public record CheckOptions(
    @Nullable String healthCheck,
    Duration interval,
    Duration timeout,
    List<Path> sharedFolders,
    @Nullable String prolog,
    @Nullable String epilog,
    Duration prologTimeout) {
  public static final CheckOptions DEFAULT =
      new CheckOptions(
          null,
          Duration.ofSeconds(30),
          Duration.ofSeconds(30),
          List.of(),
          null,
          null,
          Duration.ofMinutes(2));

  private static final Duration SHORTEST = Duration.ofMillis(100);
  private static final Duration LONGEST = Duration.ofDays(1);

  /** Throws IllegalArgumentException with a message for the operator. */
  public void check() {
    check("--health-interval", interval);
    check("--health-timeout", timeout);
    check("--prolog-timeout", prologTimeout);
  }

  private static void check(String flag, Duration time) {
    if (time.compareTo(SHORTEST) < 0 || time.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(flag + " must be from 100ms to 1d");
    }
  }

  /** Throws IllegalArgumentException with a message for the operator. */
  static TimedProgram find(
      String flag, String name, Duration limit, Map<String, String> environment) {
    Optional<Program> found =
        name.contains("/")
            ? Optional.of(Path.of(name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(file -> Program.at(file, environment))
            : Program.find(name, environment);
    return new TimedProgram(
        found.orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s is %s, which is not a program that this account may run; give the path of an executable file, without arguments"
                        .formatted(flag, Words.quote(name)))),
        limit);
  }
}
