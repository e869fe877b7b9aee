package dev.candor.slurm.command;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a file with symbols like %j and %3t. */
public record FilePattern(String text) {
  private static final Pattern SYMBOL = Pattern.compile("%(\\d{0,2})(.)");

  /** Whether it names another file for each task or node. */
  public boolean varies() {
    return !text.contains("\\")
        && SYMBOL.matcher(text).results().anyMatch(symbol -> "tnN".contains(symbol.group(2)));
  }

  /** The values are by letter. A backslash turns all symbols off. */
  public String fill(Map<String, String> values) {
    return text.contains("\\")
        ? text.replace("\\", "")
        : SYMBOL
            .matcher(text)
            .replaceAll(
                symbol -> {
                  String value =
                      symbol.group(2).equals("%")
                          ? "%"
                          : values.getOrDefault(symbol.group(2), symbol.group());
                  int width =
                      symbol.group(1).isEmpty() || !"AaJjnst".contains(symbol.group(2))
                          ? 0
                          : Integer.parseInt(symbol.group(1));
                  return Matcher.quoteReplacement(
                      "0".repeat(Math.max(0, width - value.split("\\.", 2)[0].length())) + value);
                });
  }
}
