package dev.candor.agent.check;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.agent.disk.StateFile;
import dev.candor.agent.disk.Trees;
import dev.candor.agent.program.TimedProgram;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The operator's program after each attempt. Each run that is owed has a file, so that a later
 * agent makes it. As a check, it repeats those that have failed.
 */
public final class Epilog implements Check {
  private final TimedProgram program;
  private final Path folder;
  private final Set<Path> failed = ConcurrentHashMap.newKeySet();

  private record Owed(Map<String, String> variables) {}

  private Epilog(TimedProgram program, Path folder) {
    this.program = program;
    this.folder = folder;
  }

  /** The attempts that are yet to be released get their run then. Any other's has failed. */
  public static Optional<Epilog> of(
      CheckOptions options, Path data, Set<AttemptId> unreleased, Map<String, String> environment)
      throws IOException {
    Path folder = data.resolve("epilogs");
    String name = options.epilog();
    if (name == null) {
      Trees.delete(folder);
      return Optional.empty();
    }
    Epilog epilog =
        new Epilog(
            CheckOptions.find("--epilog", name, options.prologTimeout(), environment),
            Files.createDirectories(folder, PrivateFiles.FOLDER));
    try (Stream<Path> files = Files.list(folder)) {
      files.forEach(epilog.failed::add);
    }
    unreleased.forEach(id -> epilog.failed.remove(epilog.file(id)));
    return Optional.of(epilog);
  }

  private Path file(AttemptId id) {
    return folder.resolve(id.toString());
  }

  public void owe(AttemptId id, Map<String, String> variables) throws IOException {
    StateFile.write(file(id), new Owed(variables));
  }

  /** Runs it if it is owed, and says why it failed. */
  public Optional<String> run(AttemptId id) throws InterruptedException {
    return run(file(id));
  }

  private Optional<String> run(Path file) throws InterruptedException {
    Owed owed = StateFile.read(file, Owed.class).orElse(null);
    String failure = owed == null ? null : program.run(owed.variables()).failure();
    if (failure != null) {
      failed.add(file);
      return Optional.of("its epilog " + failure);
    }
    failed.remove(file);
    file.toFile().delete();
    return Optional.empty();
  }

  @Override
  public Optional<String> run() throws InterruptedException {
    for (Path file : failed) {
      Optional<String> failure = run(file);
      if (failure.isPresent()) {
        return failure;
      }
    }
    return Optional.empty();
  }

  @Override
  public boolean applies() {
    return !failed.isEmpty();
  }
}
