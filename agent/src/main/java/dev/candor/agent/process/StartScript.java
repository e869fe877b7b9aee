package dev.candor.agent.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Does between fork and exec what {@code posix_spawn} cannot: it enters the cgroups, becomes the
 * account through {@code setpriv}, and only then enters the folder and runs the program. So root
 * touches no path of the user's, and the user's words are only ever the script's data.
 */
final class StartScript {
  static final String SHELL = "/bin/sh";
  static final String SETPRIV = "/usr/bin/setpriv";

  private static final String OR_GIVE_UP =
      " || { printf c >&" + Spawn.REPORT_DESCRIPTOR + "; exit 1; }\n";
  private static final Pattern SHELL_VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private final Command command;
  private final Map<String, String> wrapped = new LinkedHashMap<>();
  private final StringBuilder entering = new StringBuilder();
  private final List<String> exported = new ArrayList<>();

  /** A shell drops variables with names like "a.b", so env sets those. */
  private final List<String> unusual = new ArrayList<>();

  StartScript(Command command, List<Path> entrances) throws LaunchFailure {
    if (Stream.of(
            command.arguments(),
            command.environment().keySet(),
            command.environment().values(),
            command.folders())
        .flatMap(Collection::stream)
        .anyMatch(text -> text.contains("\0"))) {
      throw new LaunchFailure("a command, variable or folder cannot hold a NUL character");
    }
    this.command = command;
    for (Path entrance : entrances) {
      entering.append("echo 0 >").append(wrap(entrance.toString())).append(OR_GIVE_UP);
    }
    command
        .environment()
        .forEach(
            (name, value) ->
                (SHELL_VARIABLE.matcher(name).matches() ? exported : unusual)
                    .add(wrap(name + "=" + value)));
  }

  /**
   * Hides text under a harmless name until the task's turn: a variable like LD_PRELOAD would act on
   * setpriv. As an argument it would show to everyone.
   */
  private String wrap(String text) {
    String name = "CANDOR_WRAPPED_" + wrapped.size();
    wrapped.put(name, text);
    return "\"$" + name + "\"";
  }

  Map<String, String> environment() {
    return wrapped;
  }

  List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    Account account = command.account();
    if (account != null) {
      Collections.addAll(
          arguments,
          SHELL,
          "-c",
          entering + "exec \"$@\"",
          "candor",
          SETPRIV,
          "--reuid=" + Integer.toUnsignedString(account.uid()),
          "--regid=" + Integer.toUnsignedString(account.gid()),
          "--init-groups",
          "--");
    }
    Collections.addAll(
        arguments,
        SHELL,
        "-c",
        account == null ? entering + running() : running(),
        "candor",
        command.folders().getFirst(),
        command.folders().getLast());
    arguments.addAll(command.arguments());
    return arguments;
  }

  /**
   * Reports which folder it entered, as 0, 1 or "-", and its exit code if the program cannot be
   * run. A successful exec closes the descriptor, so no exit code of the task can pass for that.
   */
  private String running() {
    List<String> prefix = prefix();
    // Behind env, a missing program would look like the task's own exit 127.
    String check =
        prefix.isEmpty()
            ? ""
            : "command -v \"${%d}\" >/dev/null || exit 127".formatted(prefix.size() + 1);
    return """
      [ -z "$BASH_VERSION" ] || shopt -s execfail
      if cd -P "$1"; then printf 0
      elif [ "$1" != "$2" ] && /bin/mkdir -p -m 700 "$2" && cd -P "$2"; then printf 1
      else printf %%s -; exit; fi >&%1$s 2>/dev/null
      shift 2
      trap 'printf $? >&%1$s' EXIT
      unwrap() { unset OLDPWD %2$s; [ $# = 0 ] || export "$@"; }
      run() {
        unwrap %3$s
        %4$s
        { exec "$@"; } %1$s>&-
      }
      run %5$s "$@"
      """
        .formatted(
            Spawn.REPORT_DESCRIPTOR,
            String.join(" ", wrapped.keySet()),
            String.join(" ", exported),
            check,
            String.join(" ", prefix));
  }

  /** The words that go before the program. */
  private List<String> prefix() {
    if (unusual.isEmpty()) {
      return List.of();
    }
    List<String> words = new ArrayList<>(List.of("/usr/bin/env", "--"));
    words.addAll(unusual);
    // env would take such a program for one more variable, and nice only passes it on.
    if (command.program().contains("=")) {
      Collections.addAll(words, "/usr/bin/nice", "-n0", "--");
    }
    return words;
  }
}
