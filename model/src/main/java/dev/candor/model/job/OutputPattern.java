package dev.candor.model.job;

import dev.candor.model.text.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of the file that takes a task's whole output: %j is the job, %t the task, and %% a %.
 */
public final class OutputPattern {
  private static final Pattern SYMBOL = Pattern.compile("%(.?)", Pattern.DOTALL);

  private OutputPattern() {}

  /**
   * Gives it back.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static String checked(String pattern, int tasks) {
    if (pattern.isBlank() || pattern.endsWith("/")) {
      throw new IllegalArgumentException("names no file; write it like logs/%j_%t.out");
    }
    if (pattern.startsWith("~")) {
      throw new IllegalArgumentException("only a shell knows what ~ means; give an absolute path");
    }
    if (fill(pattern, "", 0).equals(fill(pattern, "", 1)) && tasks > 1) {
      throw new IllegalArgumentException(
          "all of the job's tasks would write over one file; put %t in its name");
    }
    return pattern;
  }

  public static String fill(String pattern, String job, int task) {
    return SYMBOL
        .matcher(pattern)
        .replaceAll(
            symbol ->
                switch (symbol.group(1)) {
                  case "j" -> Matcher.quoteReplacement(job);
                  case "t" -> Integer.toString(task);
                  case "%" -> "%";
                  default ->
                      throw new IllegalArgumentException(
                          Words.quote(symbol.group())
                              + " is not a known placeholder; use %j for the job, %t for the task, and %% for a %");
                });
  }
}
