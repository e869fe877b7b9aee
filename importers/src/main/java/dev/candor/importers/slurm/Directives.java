package dev.candor.importers.slurm;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads #SBATCH lines into one mapping from each option's whole name to its value. */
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

  /** Each followed by the long name. */
  private static final List<String> LETTERS =
      List.of(
          "A account",
          "a array",
          "B extra-node-info",
          "b begin",
          "C constraint",
          "c cpus-per-task",
          "D chdir",
          "d dependency",
          "e error",
          "F nodefile",
          "G gpus",
          "H hold",
          "i input",
          "J job-name",
          "k no-kill",
          "L licenses",
          "M clusters",
          "m distribution",
          "N nodes",
          "n ntasks",
          "O overcommit",
          "o output",
          "p partition",
          "Q quiet",
          "q qos",
          "S core-spec",
          "s oversubscribe",
          "t time",
          "v verbose",
          "W wait",
          "w nodelist",
          "x exclude");

  /** sbatch takes any start of a name that fits only one. */
  private static final List<String> NAMES =
      Stream.concat(
              LETTERS.stream().map(pair -> pair.substring(2)),
              Stream.of(
                  "comment",
                  "cpus-per-gpu",
                  "exclusive",
                  "export",
                  "gpus-per-node",
                  "gpus-per-task",
                  "gres",
                  "mem",
                  "mem-per-cpu",
                  "mem-per-gpu",
                  "nice",
                  "no-requeue",
                  "ntasks-per-node",
                  "open-mode",
                  "requeue",
                  "test-only",
                  "wrap"))
          .toList();

  private static final Map<String, String> OLD_NAMES =
      Map.of("workdir", "chdir", "tasks-per-node", "ntasks-per-node", "tasks", "ntasks");

  private final List<Value> options = new ArrayList<>();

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
          throw new InvalidInput(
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

  /** The later options count as written after all of the script's. */
  static Value parse(String script, List<String> later) {
    Directives read = new Directives();
    boolean header = true;
    int number = 0;
    for (String line : script.lines().toList()) {
      number++;
      header &= !isCommand(line);
      if (header && isDirective(line)) {
        read.add(number, line.substring(MARK.length()));
      } else if (isDirective(line.strip().toUpperCase(Locale.ROOT))
          || (header && isForeign(line))) {
        read.options.add(new Value.Scalar(line.strip(), number, ""));
      }
    }
    later.forEach(options -> read.add(0, options));
    return new Value.Mapping("", 0, read.options);
  }

  private void add(int line, String text) {
    Deque<String> words = words(line, text);
    while (!words.isEmpty()) {
      String word = words.remove();
      if (!word.matches("(?s)--?[A-Za-z].*")) {
        throw new InvalidInput(
            line,
            word.matches("hetjob|packjob|:")
                ? "a heterogeneous job cannot be imported; write a job file with groups"
                : Words.quote(word)
                    + " is no option of sbatch; write one like --time=10, with two plain hyphens and no blank around the =");
      }
      boolean isLong = word.startsWith("--");
      String[] sides =
          isLong
              ? word.substring(2).split("=", 2)
              : new String[] {word.substring(1, 2), word.substring(2)};
      String value = sides.length > 1 ? sides[1] : "";
      if (value.isEmpty()
          && !word.endsWith("=")
          && !words.isEmpty()
          && !words.element().matches("--?[A-Za-z].*")) {
        value = words.remove();
      }
      options.add(
          new Value.Scalar(
              isLong ? "--" + whole(line, sides[0]) : fromLetter(sides[0]), line, value));
    }
  }

  private static String fromLetter(String letter) {
    return LETTERS.stream()
        .filter(pair -> pair.startsWith(letter))
        .map(pair -> "--" + pair.substring(2))
        .findFirst()
        .orElse("-" + letter);
  }

  private static String whole(int line, String typed) {
    String name = typed.toLowerCase(Locale.ROOT).replace('_', '-');
    List<String> fitting = NAMES.stream().filter(each -> each.startsWith(name)).toList();
    if (fitting.isEmpty() || fitting.contains(name)) {
      return OLD_NAMES.getOrDefault(name, name);
    }
    if (fitting.size() > 1) {
      throw new InvalidInput(line, "--%s could be any of %s".formatted(name, Words.list(fitting)));
    }
    return fitting.getFirst();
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
      throw new InvalidInput(line, "a " + quote + " is not closed");
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }
}
