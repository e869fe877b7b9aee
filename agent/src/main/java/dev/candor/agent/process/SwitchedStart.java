package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Starts a command under another account, which {@code posix_spawn} cannot do. {@code setpriv}
 * becomes the account, and then a fixed script enters the folder and runs the program. So root
 * touches no path of the user's. The user's words are only ever the script's data.
 */
final class SwitchedStart {
  private static final String SETPRIV = "/usr/bin/setpriv";
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final int PATIENCE_MILLIS = 60_000;

  private SwitchedStart() {}

  static Child start(Command command, Account account) throws LaunchFailure {
    Map<String, String> wrapped = wrap(command.environment());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pipe = arena.allocate(JAVA_INT, 2);
      int error = Libc.PIPE2.call(pipe.address(), Libc.O_CLOEXEC);
      if (error < 0) {
        throw LaunchFailure.of("run", command.program(), Libc.describe(-error));
      }
      int[] ends = pipe.toArray(JAVA_INT);
      try {
        int pid = spawn(command, arguments(command, account, wrapped.keySet()), wrapped, ends[1]);
        Optional<String> report = read(ends[0], arena);
        if (report.filter(text -> text.equals("0") || text.equals("1")).isPresent()) {
          return Spawn.adopt(pid, command.folders().get(Integer.parseInt(report.get())));
        }
        Spawn.killAndReap(pid);
        throw report
            .map(text -> failure(text, command, account))
            .orElseGet(
                () -> LaunchFailure.of("run", command.program(), "it took over a minute to load"));
      } finally {
        Libc.CLOSE.call(ends[0]);
      }
    }
  }

  /**
   * Hides each variable under a harmless name until root is given up: one like LD_PRELOAD would act
   * on setpriv. Passing them as arguments would show them to everyone.
   */
  private static Map<String, String> wrap(Map<String, String> environment) throws LaunchFailure {
    Map<String, String> wrapped = new LinkedHashMap<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (!VARIABLE.matcher(variable.getKey()).matches()) {
        throw LaunchFailure.of(
            "set the variable",
            variable.getKey(),
            "this node takes only names of letters, digits and _");
      }
      wrapped.put(
          "CANDOR_WRAPPED_" + wrapped.size(), variable.getKey() + "=" + variable.getValue());
    }
    return wrapped;
  }

  private static List<String> arguments(Command command, Account account, Set<String> wrapped) {
    List<String> arguments = new ArrayList<>();
    Collections.addAll(
        arguments,
        SETPRIV,
        "--reuid=" + Integer.toUnsignedString(account.uid()),
        "--regid=" + Integer.toUnsignedString(account.gid()),
        "--init-groups",
        "--",
        "/bin/sh",
        "-c",
        script(wrapped),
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
  private static String script(Set<String> wrapped) {
    return """
      [ -z "$BASH_VERSION" ] || shopt -s execfail
      if cd -P "$1"; then printf 0; elif cd -P "$2"; then printf 1; else printf %%s -; exit; fi >&%1$s 2>/dev/null
      shift 2
      trap 'printf $? >&%1$s' EXIT
      unwrap() { unset OLDPWD %2$s; export "$@"; }
      unwrap %3$s
      { exec "$@"; } %1$s>&-
      """
        .formatted(
            Spawn.REPORT_DESCRIPTOR,
            String.join(" ", wrapped),
            wrapped.stream().map(name -> "\"$" + name + "\"").collect(Collectors.joining(" ")));
  }

  /** Closes our copy of the pipe's end, so that the child's is the last. */
  private static int spawn(
      Command command, List<String> arguments, Map<String, String> environment, int pipe)
      throws LaunchFailure {
    try (Spawn spawn = new Spawn(command, "/")) {
      spawn.reportingTo(pipe);
      int pid = spawn.run(SETPRIV, arguments, environment);
      if (pid == -Libc.ENOENT) {
        throw new LaunchFailure(
            "this node needs "
                + SETPRIV
                + ", from util-linux, to run a task under its submitter's account");
      }
      if (pid < 0) {
        throw LaunchFailure.of("run", command.program(), Libc.describe(-pid));
      }
      return pid;
    } finally {
      Libc.CLOSE.call(pipe);
    }
  }

  /** All that the script reports, or nothing if it hangs. */
  private static Optional<String> read(int pipe, Arena arena) {
    MemorySegment letter = arena.allocate(JAVA_BYTE);
    StringBuilder report = new StringBuilder();
    while (Libc.isReadable(pipe, PATIENCE_MILLIS)) {
      if (Libc.READ.call(pipe, letter.address(), 1) < 1 || report.length() > "0127".length()) {
        return Optional.of(report.toString());
      }
      report.append((char) letter.get(JAVA_BYTE, 0));
    }
    return Optional.empty();
  }

  private static LaunchFailure failure(String report, Command command, Account account) {
    return switch (report) {
      case "" ->
          LaunchFailure.of("switch to the account", account.name(), "the task's stderr says why");
      case "-" ->
          LaunchFailure.of(
              "enter the folder",
              command.folder(),
              "no such folder on this node, or none that " + account.name() + " may enter");
      case "0127", "1127" ->
          LaunchFailure.of(
              "run", command.program(), "no such program, or its interpreter is missing");
      case "0126", "1126" ->
          LaunchFailure.of(
              "run", command.program(), "it is not a program that " + account.name() + " may run");
      default -> LaunchFailure.of("run", command.program(), "the task's stderr says why");
    };
  }
}
