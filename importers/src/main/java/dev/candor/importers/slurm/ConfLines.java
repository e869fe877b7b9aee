package dev.candor.importers.slurm;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads slurm.conf into settings. A line of nodes or of a partition is a mapping under its name.
 */
final class ConfLines {
  private static final Pattern PAIR =
      Pattern.compile("\\G\\s*+([A-Za-z]\\w*+)\\s*+=\\s*+(?:\"([^\"]*+)\"|(\\S*+))");
  private static final Pattern STANZA =
      Pattern.compile("(?i)NodeName|NodeSet|PartitionName|DownNodes|FrontendName");
  private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*");

  private ConfLines() {}

  /** The function reads a file that is included, which may include no further ones. */
  static Value parse(String text, Function<String, Optional<String>> beside) {
    return new Value.Mapping("", 0, values(text, beside, 0));
  }

  private static List<Value> values(
      String text, Function<String, Optional<String>> beside, int includedAt) {
    List<Value> values = new ArrayList<>();
    StringBuilder whole = new StringBuilder();
    int number = 0;
    int first = 0;
    for (String line : (text + "\n\n").lines().toList()) {
      number++;
      first = whole.isEmpty() ? number : first;
      String part = COMMENT.matcher(line).replaceFirst("").strip();
      whole.append(part.endsWith("\\") ? part.substring(0, part.length() - 1) + " " : part);
      if (!part.endsWith("\\")) {
        values.addAll(line(whole.toString().strip(), includedAt > 0 ? includedAt : first, beside));
        whole.setLength(0);
      }
    }
    return values;
  }

  private static List<Value> line(
      String text, int number, Function<String, Optional<String>> beside) {
    if (text.matches("(?is)include\\s.*")) {
      String name = text.substring("include".length()).strip();
      return values(
          beside
              .apply(name)
              .or(() -> beside.apply(name.replaceFirst(".*/", "")))
              .orElseThrow(
                  () ->
                      new InvalidInput(
                          number,
                          "cannot include "
                              + Words.quote(name)
                              + "; put it beside this file, or paste its lines in")),
          _ -> Optional.empty(),
          number);
    }
    List<Value> pairs = new ArrayList<>();
    int end = 0;
    for (Matcher pair = PAIR.matcher(text); pair.find(); end = pair.end()) {
      pairs.add(
          new Value.Scalar(
              pair.group(1), number, pair.group(2) != null ? pair.group(2) : pair.group(3)));
    }
    if (end < text.length()) {
      throw new InvalidInput(
          number, Words.quote(text.substring(end).strip()) + " is not a setting like MaxTime=60");
    }
    return pairs.isEmpty() || !STANZA.matcher(pairs.getFirst().key()).matches()
        ? pairs
        : List.of(
            new Value.Mapping(
                pairs.getFirst().key() + "=" + pairs.getFirst().text(),
                number,
                pairs.subList(1, pairs.size())));
  }
}
