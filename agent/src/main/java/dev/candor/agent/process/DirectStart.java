package dev.candor.agent.process;

import java.lang.foreign.Arena;
import java.util.SortedMap;
import java.util.TreeMap;

/** Starts a command under the agent's own account. Paths go to C, which has no locale to mind. */
final class DirectStart {
  private static final int X_OK = 1;

  private DirectStart() {}

  static Child start(Command command) throws LaunchFailure {
    String folder = folder(command);
    String program =
        find(command.program(), command.environment().getOrDefault("PATH", ""), folder);
    SortedMap<String, String> environment = new TreeMap<>(command.environment());
    environment.put("PWD", folder);
    try (Spawn spawn = new Spawn(command, folder)) {
      int pid = spawn.run(program, command.arguments(), environment);
      if (pid < 0) {
        throw LaunchFailure.of("run", command.program(), cause(-pid, program));
      }
      return Spawn.adopt(pid, folder);
    }
  }

  private static String folder(Command command) throws LaunchFailure {
    int error = 0;
    for (String folder : command.folders()) {
      error = access(folder + "/.");
      if (error == 0) {
        return folder;
      }
    }
    throw LaunchFailure.of(
        "enter the folder",
        command.folder(),
        error == Libc.ENOENT ? "no such folder on this node" : Libc.describe(error));
  }

  /** As a shell does: the first that can be run, else one that at least exists. */
  private static String find(String program, String path, String folder) throws LaunchFailure {
    if (program.contains("/")) {
      return resolve(folder, program);
    }
    String forbidden = null;
    for (String entry : path.split(":", -1)) {
      String candidate = resolve(folder, entry) + "/" + program;
      int error = access(candidate);
      if (error == 0 && access(candidate + "/.") != 0) {
        return candidate;
      }
      if (error != 0 && error != Libc.ENOENT && access(resolve(folder, entry) + "/.") == 0) {
        forbidden = candidate;
      }
    }
    if (forbidden == null) {
      throw LaunchFailure.of("run", program, "no such program in the task's PATH");
    }
    return forbidden;
  }

  private static String resolve(String folder, String path) {
    return path.startsWith("/") ? path : folder + "/" + path;
  }

  private static String cause(int error, String program) {
    if (error == Libc.ENOENT) {
      return access(program) == 0 ? "its interpreter is missing" : "no such program";
    }
    return error == Libc.ENOEXEC
        ? "it is no program for this node; a script needs a first line like #!/bin/sh"
        : Libc.describe(error);
  }

  /** 0 if the file may be run or the folder entered, else errno. */
  private static int access(String path) {
    try (Arena arena = Arena.ofConfined()) {
      return -Libc.ACCESS.call(Libc.pointer(arena, path), X_OK);
    }
  }
}
