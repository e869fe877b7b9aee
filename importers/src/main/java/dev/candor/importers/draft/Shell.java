package dev.candor.importers.draft;

import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts users' text into the few lines of shell that start an imported task. */
public final class Shell {
  private Shell() {}

  /** One word, or a part of one, in which the shell expands nothing. */
  public static String quote(String text) {
    return text.matches("[\\w./-]*") && !text.isEmpty()
        ? text
        : "'" + text.replace("'", "'\\''") + "'";
  }

  /**
   * One word of the text, in which each match of the pattern has become shell code.
   *
   * @param code gives that for a match, quoted as it needs
   */
  public static String fill(String text, Pattern pattern, Function<MatchResult, String> code) {
    StringBuilder word = new StringBuilder();
    int end = 0;
    for (Matcher match = pattern.matcher(text); match.find(); end = match.end()) {
      if (match.start() > end) {
        word.append(quote(text.substring(end, match.start())));
      }
      word.append(code.apply(match));
    }
    if (end < text.length() || word.isEmpty()) {
      word.append(quote(text.substring(end)));
    }
    return word.toString();
  }
}
