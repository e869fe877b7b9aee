package dev.candor.agent.process;

import java.util.Objects;
import java.util.Optional;

/** What the {@link StartScript} wrote before it became the task, or gave up. */
public record StartReport(String text) {
  /** The one that the task runs in, if its program was loaded. */
  public Optional<String> folder(Command command) {
    return Optional.of(command.folder()).filter(_ -> text.equals("0"));
  }

  public boolean enteredFolder() {
    return text.startsWith("0");
  }

  public boolean lacksProgram() {
    return text.equals("0126") || text.equals("0127");
  }

  public boolean lacksOutputFile() {
    return text.equals("o");
  }

  /** Why the program was not loaded. */
  public LaunchFailure failure(Command command, Exit exit) {
    Account account = command.account();
    String who = account == null ? "the agent's account" : account.name();
    if (text.isEmpty() && account != null) {
      return LaunchFailure.of(
          "switch to the account",
          who,
          Objects.equals(exit.code(), 127)
              ? "this node needs " + StartScript.SETPRIV + ", from util-linux"
              : "the task's stderr says why");
    }
    return switch (text) {
      case "c" -> new LaunchFailure("the task cannot enter its cgroup; its stderr says why");
      case "0t1" ->
          new LaunchFailure(
              "its TMPDIR is missing on this node, and cannot be made; for a private one, submit with --env TMPDIR=");
      case "-" -> LaunchFailure.noFolder(command.folder(), who);
      case "0127" ->
          LaunchFailure.of(
              "run",
              command.program(),
              "no such program%s, or its interpreter is missing"
                  .formatted(command.program().contains("/") ? "" : " in the task's PATH"));
      // A shell says the same of a missing program if it may not search some folder of the PATH.
      case "0126" ->
          LaunchFailure.of(
              "run",
              command.program(),
              command.program().contains("/")
                  ? "it is not a program that " + who + " may run"
                  : "no such program in the task's PATH that " + who + " may run");
      default -> LaunchFailure.of("run", command.program(), "the task's stderr says why");
    };
  }
}
