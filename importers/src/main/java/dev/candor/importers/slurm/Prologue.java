package dev.candor.importers.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Shell;
import dev.candor.importers.source.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The shell that does on the node what slurmstepd would: it sets the variables that are known only
 * there, writes the script to a file, opens the output, and then becomes the script's interpreter,
 * so that signals and exit codes are the script's own.
 *
 * <p>It and the script travel as variables, since everyone on a node can read a command line. Its
 * own variables have a prefix, or they would replace the submitter's.
 */
final class Prologue {
  static final String START = "SBATCH_START";
  static final String SCRIPT = "SBATCH_SCRIPT";
  static final String SRUN = "SBATCH_SRUN";

  private static final Pattern SYMBOL = Pattern.compile("%%|%(\\d{0,2})([AaJjNnstux])");

  /** bash takes this for a function, which outlasts the PATH that a login shell sets anew. */
  private static final String SRUN_FOR_BASH =
      "/usr/bin/env 'BASH_FUNC_srun%%=() { \"$CANDOR_SCRATCH/slurm/srun\" \"$@\"; }' ";

  /** What Slurm gives for %a outside an array. */
  private static final String NO_INDEX = "4294967294";

  private final Setting options;
  private final boolean array;
  private boolean srun;
  private final List<String> lines = new ArrayList<>(List.of("set -e"));

  Prologue(Setting options, boolean array) {
    this.options = options;
    this.array = array;
    if (array) {
      lines.add("sbatch_index=$CANDOR_TASK");
    }
    lines.add(
        array
            ? "export SLURM_ARRAY_JOB_ID=\"$CANDOR_JOB\" SLURM_ARRAY_TASK_ID=\"$sbatch_index\" SLURM_JOB_ID=\"${CANDOR_JOB}_$sbatch_index\""
            : "export SLURM_JOB_ID=\"$CANDOR_JOB\"");
    lines.add(
        "export SLURM_JOBID=\"$SLURM_JOB_ID\" SLURM_SUBMIT_DIR=\"${SLURM_SUBMIT_DIR:-$PWD}\" SLURM_TASK_PID=$$");
    lines.add(
        "export SLURMD_NODENAME=\"$CANDOR_NODE\" SLURM_JOB_NODELIST=\"$CANDOR_NODE\" SLURM_NODELIST=\"$CANDOR_NODE\"");

    lines.add("export SLURM_JOB_USER=\"$USER\"");
    lines.add("[ \"$CANDOR_RESTARTS\" = 0 ] || export SLURM_RESTART_COUNT=\"$CANDOR_RESTARTS\"");
    lines.add(
        "[ -z \"$CUDA_VISIBLE_DEVICES\" ] || export SLURM_JOB_GPUS=\"$CUDA_VISIBLE_DEVICES\"");
    lines.add(
        "sbatch_spool=${CANDOR_SCRATCH:?needs a newer agent}/slurm; command -p mkdir -p \"$sbatch_spool\"");
    lines.add("printf %s \"$" + SCRIPT + "\" >\"$sbatch_spool/slurm_script\"");
  }

  /** Puts a stand-in for srun first on the PATH, and gives its text. */
  String provideSrun() {
    srun = true;
    lines.add(
        "printf %s \"$"
            + SRUN
            + "\" >\"$sbatch_spool/srun\"; command -p chmod +x \"$sbatch_spool/srun\"; PATH=$sbatch_spool:$PATH");
    try (InputStream text = requireNonNull(Prologue.class.getResourceAsStream("srun"))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /**
   * Sends the streams where the options say.
   *
   * @param watched whether output that has no file of its own stays with Candor
   */
  void redirect(boolean watched) {
    String usual = array ? "slurm-%A_%a.out" : "slurm-%j.out";
    Optional<String> output =
        pattern("--output").or(() -> watched ? Optional.empty() : Optional.of(usual));
    Optional<String> error = pattern("--error");
    boolean append =
        options
            .exactly("--open-mode")
            .filter(mode -> mode.oneOf("append", "truncate").equals("append"))
            .isPresent();
    if (Stream.of(output, error, pattern("--input"))
        .flatMap(Optional::stream)
        .anyMatch(Pattern.compile("%\\d").asPredicate())) {
      lines.add(
          "pad() { while [ ${#2} -lt \"$1\" ]; do set -- \"$1\" \"0$2\"; done; printf %s \"$2\"; }");
    }
    output.ifPresent(file -> open("sbatch_output", "output", file, append));
    error.ifPresent(file -> open("sbatch_error", "stderr", file, append));
    pattern("--input").ifPresent(file -> lines.add("exec <" + path(file)));
    if (output.isPresent()) {
      lines.add("exec >>\"$sbatch_output\"" + (error.isPresent() ? "" : " 2>&1"));
    }
    if (error.isPresent()) {
      lines.add("exec 2>>\"$sbatch_error\"");
    }
  }

  private Optional<String> pattern(String option) {
    Optional<Setting> given = options.exactly(option);
    if (given.filter(file -> file.text().isEmpty()).isPresent()) {
      throw given.orElseThrow().invalid("names no file");
    }
    return given.map(file -> file.text().equals("none") ? "/dev/null" : file.text());
  }

  /** A later attempt appends, so that a preemption wipes out nothing. */
  private void open(String variable, String stream, String pattern, boolean append) {
    lines.add(variable + "=" + (pattern.startsWith("/") ? "" : "$PWD/") + path(pattern));
    lines.add(
        "command -p mkdir -p \"${%s%%/*}/\"".formatted(variable)
            + (append ? "" : "; [ \"$CANDOR_RESTARTS\" != 0 ] || : >\"$%s\"".formatted(variable)));
    lines.add("printf 'the %s of the script is in %%s\\n' \"$%s\" >&2".formatted(stream, variable));
  }

  private String path(String pattern) {
    return pattern.contains("\\")
        ? Shell.quote(pattern.replace("\\", ""))
        : Shell.fill(pattern, SYMBOL, this::symbol);
  }

  private String symbol(MatchResult symbol) {
    if (symbol.group().equals("%%")) {
      return "%";
    }
    String value =
        switch (symbol.group(2)) {
          case "A" -> "\"$CANDOR_JOB\"";
          case "a" -> array ? "\"$sbatch_index\"" : NO_INDEX;
          case "J", "j" -> "\"$SLURM_JOB_ID\"";
          case "N" -> "\"${CANDOR_NODE%%.*}\"";
          case "s" -> "batch";
          case "u" -> "\"$USER\"";
          case "x" -> "\"$SLURM_JOB_NAME\"";
          default -> "0";
        };
    boolean padded = !symbol.group(1).isEmpty() && "AaJjnt".contains(symbol.group(2));
    return padded ? "\"$(pad " + symbol.group(1) + " " + value + ")\"" : value;
  }

  /**
   * All of it, for a script whose first line is this. Like Linux, it splits that line just once.
   */
  String text(String shebang) {
    String interpreter =
        Arrays.stream(shebang.substring(2).strip().split("[ \t]+", 2))
            .map(Shell::quote)
            .collect(Collectors.joining(" "));
    return String.join("\n", lines)
        + "\nunset %s %s %s\nexec %s \"$sbatch_spool/slurm_script\" \"$@\"\n"
            .formatted(
                START,
                SCRIPT,
                SRUN,
                (srun && shebang.contains("bash") ? SRUN_FOR_BASH : "") + interpreter);
  }
}
