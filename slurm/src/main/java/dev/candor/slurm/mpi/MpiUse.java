package dev.candor.slurm.mpi;

import dev.candor.slurm.process.Environments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks through wrappers and scripts for an MPI program that no mpirun starts. */
public final class MpiUse {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s;&|()<>'\"`]+");
  private static final Pattern COMMENT = Pattern.compile("(?m)^\\s*#.*");
  private static final Pattern LAUNCHER =
      Pattern.compile("\\b(mpirun|mpiexec|prterun|orterun|horovodrun)\\b");
  private static final Pattern MPI4PY = Pattern.compile("(\\bimport|\\bfrom|\\s-m)\\s+mpi4py\\b");
  private static final int LARGEST_SCRIPT = 1 << 18;

  /** Each program costs a run of ldd. */
  private static final int MOST_FILES = 32;

  private final Map<String, String> env;
  private final Path folder;
  private final Set<Path> seen = new HashSet<>();

  private MpiUse(Map<String, String> env, Path folder) {
    this.env = env;
    this.folder = folder;
  }

  /** The word that names one. It is a guess, since the program may be named and never run. */
  public static Optional<String> find(List<String> command, Map<String, String> env, Path folder) {
    return new MpiUse(env, folder).inText(String.join(" ", command), "mpi4py", true);
  }

  private Optional<String> inText(String text, String name, boolean namesFiles) {
    String code = COMMENT.matcher(text).replaceAll("");
    if (LAUNCHER.matcher(code).find()) {
      return Optional.empty();
    }
    if (MPI4PY.matcher(code).find()) {
      return Optional.of(name);
    }
    return !namesFiles
        ? Optional.empty()
        : SEPARATORS
            .splitAsStream(code)
            .distinct()
            .flatMap(word -> inFile(word).stream())
            .findFirst();
  }

  private Optional<String> inFile(String word) {
    try {
      Path file = Environments.findProgram(word, env, folder).orElseGet(() -> folder.resolve(word));
      if (!Files.isRegularFile(file) || seen.size() >= MOST_FILES || !seen.add(file)) {
        return Optional.empty();
      }
      if (MpiLibrary.of(file, env, folder).isPresent()) {
        return Optional.of(word);
      }
      String text = Files.size(file) > LARGEST_SCRIPT ? "" : Files.readString(file);
      boolean shell =
          word.endsWith(".sh")
              || text.lines().limit(1).anyMatch(line -> line.matches("#!.*sh\\b.*"));
      return inText(text, word, shell);
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }
}
