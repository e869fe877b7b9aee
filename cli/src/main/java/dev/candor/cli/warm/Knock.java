package dev.candor.cli.warm;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The line that a launcher writes into the door: what /proc does not tell of it.
 *
 * @param arguments how many words at the end of its command line are the user's
 * @param outColumns the width of its stdout, or 0 if that is no terminal
 */
record Knock(long pid, int arguments, boolean readsTerminal, int outColumns, int errColumns) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9} ){2}(true|false)( \\d{1,9}){2}");

  /** An empty line only asks whether anybody is there. */
  static Optional<Knock> parse(String line) {
    if (!FORM.matcher(line).matches()) {
      return Optional.empty();
    }
    String[] words = line.split(" ", -1);
    return Optional.of(
        new Knock(
            Long.parseLong(words[0]),
            Integer.parseInt(words[1]),
            Boolean.parseBoolean(words[2]),
            Integer.parseInt(words[3]),
            Integer.parseInt(words[4])));
  }

  Path process() {
    return Path.of("/proc", Long.toString(pid));
  }
}
