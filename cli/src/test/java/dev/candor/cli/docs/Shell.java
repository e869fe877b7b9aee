package dev.candor.cli.docs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the calls of {@code candor} in as much of the shell's language as the manual uses. */
final class Shell {
  /** What an inner command is taken to print, which is mostly a job's id. */
  private static final String PRINTED = "1";

  private static final Pattern INNER = Pattern.compile("[$<]\\(([^()]*)\\)");
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)=(.*)");
  private static final Pattern PROGRAM = Pattern.compile("(.*/)?candor");
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<ignored>#.*|\\d?>+ *\\S+|< *\\S+)|(?<end>[\\n;|&])|(?:'[^'\\n]*'|\"[^\"\\n]*\"|[^\\s;|&])+");
  private static final List<String> PREFIXES = List.of("$", "sudo", "env", "export", "exec");

  private final Map<String, String> variables = new HashMap<>();
  private final List<List<String>> calls = new ArrayList<>();

  private Shell() {}

  /** The arguments of each call, without any {@code …}. */
  static List<List<String>> calls(String script) {
    Shell shell = new Shell();
    shell.read(script.replace("\\\n", " "));
    return shell.calls;
  }

  private void read(String script) {
    String outer =
        INNER
            .matcher(script)
            .replaceAll(
                inner -> {
                  read(inner.group(1));
                  return PRINTED;
                });
    List<String> words = new ArrayList<>();
    for (MatchResult token : TOKEN.matcher(outer + "\n").results().toList()) {
      if (token.group("end") != null) {
        command(words);
        words.clear();
      } else if (token.group("ignored") == null && !token.group().equals("…")) {
        words.add(expand(token.group()));
      }
    }
  }

  private String expand(String word) {
    String expanded =
        word.startsWith("'")
            ? word
            : VARIABLE
                .matcher(word)
                .replaceAll(
                    name ->
                        Matcher.quoteReplacement(variables.getOrDefault(name.group(1), PRINTED)));
    return expanded.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2");
  }

  private void command(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      Matcher assignment = ASSIGNMENT.matcher(words.get(i));
      if (assignment.matches()) {
        variables.put(assignment.group(1), assignment.group(2));
      } else if (!PREFIXES.contains(words.get(i))) {
        if (PROGRAM.matcher(words.get(i)).matches()) {
          calls.add(List.copyOf(words.subList(i + 1, words.size())));
        }
        return;
      }
    }
  }
}
