package dev.candor.agent.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Variables in the form that the {@link StartScript} takes. A shell hands on a hundred or more, so
 * they are put into this form once, and not for each task.
 *
 * @param script commands of sh, in which every value is quoted
 * @param unusual as NAME=VALUE, those that a shell would drop or change, like "a.b" or a function
 */
public record Exports(String script, List<String> unusual) {
  public static final Exports NONE = new Exports("", List.of());

  private static final Pattern SHELL_VARIABLE =
      Pattern.compile(
          "(?!(BASH.*|SHELLOPTS|OPTIND|E?UID|PPID|RANDOM|SECONDS|LINENO|GROUPS)$)[A-Za-z_][A-Za-z0-9_]*");

  public static Exports of(Map<String, String> variables) {
    StringJoiner script = new StringJoiner(" ", "export ", "\n").setEmptyValue("");
    List<String> unusual = new ArrayList<>();
    variables.forEach(
        (name, value) -> {
          if (SHELL_VARIABLE.matcher(name).matches()) {
            script.add(name + "=" + quoted(value));
          } else {
            unusual.add(name + "=" + value);
          }
        });
    return new Exports(script.toString(), unusual);
  }

  static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /** Puts the folder last on the PATH, unless that has the program already. */
  public static Exports ensuring(String program, String folder) {
    return new Exports(
        "command -v %s >/dev/null || PATH=$PATH:%s\n".formatted(quoted(program), quoted(folder)),
        List.of());
  }

  /** These and then the others, which win. */
  public Exports and(Exports later) {
    return new Exports(
        script + later.script, Stream.concat(unusual.stream(), later.unusual.stream()).toList());
  }
}
