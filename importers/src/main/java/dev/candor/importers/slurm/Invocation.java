package dev.candor.importers.slurm;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What sbatch would know besides the script's text.
 *
 * @param file the script's path, whose last part names a job that has no other name
 * @param arguments for the script
 * @param options of sbatch, which count as written after the script's own
 * @param env the submitter's variables
 * @param folder the submitter's; null if the job is not being submitted now
 * @param watched whether someone waits to see output that the script sends to no file
 */
public record Invocation(
    String file,
    List<String> arguments,
    List<String> options,
    Map<String, String> env,
    @Nullable String folder,
    boolean watched) {

  /** For a job file that is to be read or kept, and so holds nothing of the surroundings. */
  public static Invocation of(String file) {
    return new Invocation(file, List.of(), List.of(), Map.of(), null, false);
  }
}
