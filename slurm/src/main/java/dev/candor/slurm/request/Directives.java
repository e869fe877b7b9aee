package dev.candor.slurm.request;

import dev.candor.importers.source.Note;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the #SBATCH lines of a script. */
final class Directives {
  private static final String MARK = "#SBATCH";
  private static final Pattern FOREIGN = Pattern.compile("#(\\$|[A-Z]+)[ \\t]*-");
  private static final Map<String, String> SCHEDULERS =
      Map.of(
          "$",
          "Grid Engine",
          "PBS",
          "PBS",
          "BSUB",
          "LSF",
          "MSUB",
          "Moab",
          "OAR",
          "OAR",
          "COBALT",
          "Cobalt",
          "PJM",
          "Fujitsu's TCS");

  private Directives() {}

  static boolean isDirective(String line) {
    return line.startsWith(MARK)
        && (line.length() == MARK.length() || !Character.isLetter(line.charAt(MARK.length())));
  }

  static boolean isForeign(String line) {
    return schedulerOf(line).isPresent();
  }

  private static Optional<String> schedulerOf(String line) {
    Matcher mark = FOREIGN.matcher(line);
    return mark.lookingAt() ? Optional.ofNullable(SCHEDULERS.get(mark.group(1))) : Optional.empty();
  }

  /** A script that is written for several schedulers says to Slurm all that it needs. */
  static void refuseForeign(String script) {
    List<String> lines = script.lines().toList();
    if (lines.stream().noneMatch(Directives::isDirective)) {
      for (int index = 0; index < lines.size(); index++) {
        Optional<String> scheduler = schedulerOf(lines.get(index));
        // Grid Engine and LSF read theirs after a command too.
        if (scheduler.isPresent()) {
          throw error(
              index + 1,
              "this is a script for %s, whose directives Candor does not read; write them as #SBATCH lines, or write a job file"
                  .formatted(scheduler.get()));
        }
      }
    }
  }

  static boolean isCommand(String line) {
    return !line.isBlank() && !line.strip().startsWith("#");
  }

  /** Those of the script's header. */
  static Options parse(String script) {
    int number = 0;
    List<Options.Given> given = new ArrayList<>();
    for (String line : script.lines().takeWhile(line -> !isCommand(line)).toList()) {
      number++;
      if (isDirective(line)) {
        given.addAll(parse(number, line.substring(MARK.length())).given());
      }
    }
    return new Options(given, List.of());
  }

  /** What follows the mark. */
  static Options parse(int line, String text) {
    Options options = JobOptionTable.SBATCH.parseUpToCommand(List.copyOf(words(line, text)), line);
    if (!options.operands().isEmpty()) {
      String word = options.operands().getFirst();
      throw error(
          line,
          word.matches("hetjob|packjob|:")
              ? "Candor takes no heterogeneous job from a script; write a job file with groups"
              : "Invalid directive found in batch script: %s; write an option like --time=10, with two plain hyphens and no blank around the ="
                  .formatted(Words.printable(word)));
    }
    return options;
  }

  /** The lines that look like directives, and that sbatch passes by. */
  static List<Note> missed(String script) {
    List<Note> notes = new ArrayList<>();
    boolean header = true;
    int number = 0;
    for (String line : script.lines().toList()) {
      number++;
      header &= !isCommand(line);
      if (!(header && isDirective(line)) && isDirective(line.strip().toUpperCase(Locale.ROOT))) {
        notes.add(
            new Note(
                "",
                number,
                line.strip(),
                Note.Fate.DROPPED,
                "sbatch ignores it too: a directive stands before the first command, in capitals, at the start of its line"));
      }
    }
    return notes;
  }

  private static SlurmError error(int line, String message) {
    return new SlurmError(SlurmError.Form.ERROR, message, line);
  }

  /** Splits as sbatch does: quotes hold blanks, a backslash escapes, and # starts a comment. */
  private static Deque<String> words(int line, String text) {
    Deque<String> words = new ArrayDeque<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    boolean escaped = false;
    for (int i = 0; i < text.length() && (text.charAt(i) != '#' || quote != 0 || escaped); i++) {
      char next = text.charAt(i);
      if (escaped) {
        word.append(next);
        escaped = false;
      } else if (next == '\\') {
        escaped = true;
      } else if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
        quote = quote == 0 ? next : 0;
      } else if (quote == 0 && (Character.isWhitespace(next) || Character.isSpaceChar(next))) {
        words.add(word.toString());
        word.setLength(0);
      } else {
        word.append(next);
      }
    }
    if (quote != 0) {
      throw error(line, "a " + quote + " is not closed");
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }
}
