package dev.candor.agent.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does between fork and exec what {@code posix_spawn} cannot: it enters the cgroups, waits at the
 * {@link Gate}, becomes the account through {@code setpriv}, and only then enters the folder and
 * runs the program. So root touches no path of the user's, and the user's words are only ever data
 * to the shell.
 */
final class StartScript {
  static final String SHELL = "/bin/sh";
  static final String SETPRIV = "/usr/bin/setpriv";

  private static final String OR_GIVE_UP =
      " || { printf c >&" + Spawn.REPORT_DESCRIPTOR + "; exit 1; }\n";

  private static final String AT_THE_GATE =
      "read -r _ <&%1$s || exit 1; exec %1$s<&-\n".formatted(Spawn.GATE_DESCRIPTOR);

  /** In characters. Linux takes no variable of more than 128 KiB. */
  private static final int LONGEST_PIECE = 30_000;

  private final Command command;
  private final Map<String, String> wrapped = new LinkedHashMap<>();
  private final StringBuilder entering = new StringBuilder();
  private final StringBuilder exported = new StringBuilder();

  /** A shell drops a variable like "a.b" or an exported function, so env sets those. */
  private final Set<String> unusual = new LinkedHashSet<>();

  StartScript(Command command, List<Path> entrances, @Nullable OutputFile file)
      throws LaunchFailure {
    if (Stream.of(
            command.arguments(),
            command.environment().unusual(),
            List.of(command.folder(), command.environment().script()))
        .flatMap(Collection::stream)
        .anyMatch(text -> text.contains("\0"))) {
      throw new LaunchFailure("a command, variable or folder cannot hold a NUL character");
    }
    this.command = command;
    if (command.expendable()) {
      entering.append("echo 1000 >/proc/self/oom_score_adj").append(OR_GIVE_UP);
    }
    for (Path entrance : entrances) {
      entering
          .append("echo 0 >\"$")
          .append(wrap(entrance.toString()))
          .append('"')
          .append(OR_GIVE_UP);
    }
    entering.append(AT_THE_GATE);
    command.environment().unusual().forEach(variable -> unusual.add(wrap(variable)));
    String script = command.environment().script();
    for (int start = 0; start < script.length(); ) {
      int end =
          script.length() - start <= LONGEST_PIECE
              ? script.length()
              : script.offsetByCodePoints(start + LONGEST_PIECE - 1, 1);
      exported.append('$').append(wrap(script.substring(start, end)));
      start = end;
    }
    if (file != null) {
      open(file);
    }
  }

  /**
   * As part of the task, which is under its lease and its time limit, so that an attempt that has
   * been replaced empties no file. The opener is the user's, and sees none of a container client's
   * variables.
   */
  private void open(OutputFile file) {
    entering.append("(export");
    file.variables()
        .forEach((name, value) -> entering.append(" %s=\"$%s\"".formatted(name, wrap(value))));
    entering.append(
        "; unset %s; exec %s 3>&-) || { [ $? = %s ] && printf %%s - || printf o; exit 1; } >&3\n"
            .formatted(
                String.join(" ", wrapped.keySet()),
                file.opener().stream().map(Exports::quoted).collect(Collectors.joining(" ")),
                OutputFile.NO_FOLDER));
  }

  /**
   * Hides text under a harmless name until the task's turn: a variable like LD_PRELOAD would act on
   * setpriv. As an argument it would show to everyone.
   */
  private String wrap(String text) {
    String name = "CANDOR_WRAPPED_" + wrapped.size();
    wrapped.put(name, text);
    return name;
  }

  Map<String, String> environment() {
    return wrapped;
  }

  /** The words that go before a program that is to run under the account. */
  static List<String> becoming(Account account) {
    return List.of(
        SETPRIV,
        "--reuid=" + Integer.toUnsignedString(account.uid()),
        "--regid=" + Integer.toUnsignedString(account.gid()),
        "--init-groups",
        "--");
  }

  List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    Account account = command.account();
    if (account != null) {
      Collections.addAll(arguments, SHELL, "-c", entering + "exec \"$@\"", "candor");
      arguments.addAll(becoming(account));
    }
    Collections.addAll(
        arguments,
        SHELL,
        "-c",
        account == null ? entering + running() : running(),
        "candor",
        command.folder());
    arguments.addAll(command.arguments());
    return arguments;
  }

  /**
   * Reports whether it entered the folder, as 0 or "-", and its exit code if the program cannot be
   * run. A successful exec closes the descriptor, so no exit code of the task can pass for that.
   */
  private String running() {
    // Behind env, a program that cannot run would look like the task's own exit 126 or 127.
    String check =
        unusual.isEmpty()
            ? ""
            : """
              command -v -- "$1" >/dev/null || exit 127
              case $1 in */*) [ -f "$1" ] && [ -x "$1" ] || exit 126; esac""";
    return """
        [ -z "$BASH_VERSION" ] || shopt -s execfail
        if cd -P "$1"; then printf 0; else printf %%s -; exit; fi >&%1$s 2>/dev/null
        shift
        trap 'printf $? >&%1$s' EXIT
        eval "unset OLDPWD %2$s; %3$s"
        [ -d "${TMPDIR:-/}" ] || /bin/mkdir -p -m 700 -- "$TMPDIR" || { printf t >&%1$s; exit 1; }
        %4$s
        %5$s{ exec %6$s "$@"; } %1$s>&-
        """
        .formatted(
            Spawn.REPORT_DESCRIPTOR,
            wrapped.keySet().stream()
                .filter(name -> !unusual.contains(name))
                .collect(Collectors.joining(" ")),
            exported,
            check,
            command.limits().script(),
            prefix());
  }

  /** The words that go before the program. With -S, env takes the values from its environment. */
  private String prefix() {
    if (unusual.isEmpty()) {
      return "";
    }
    StringJoiner words = new StringJoiner(" ", "/usr/bin/env -S '", "'");
    unusual.forEach(name -> words.add("-u " + name));
    words.add("--");
    unusual.forEach(name -> words.add("${" + name + "}"));
    // env would take such a program for one more variable, and nice only passes it on.
    return words + (command.program().contains("=") ? " /usr/bin/nice -n0 --" : "");
  }
}
