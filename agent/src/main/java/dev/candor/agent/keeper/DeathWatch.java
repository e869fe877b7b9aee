package dev.candor.agent.keeper;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A shell that kills the tasks when the keeper dies, even by SIGKILL and with no agent there. It
 * reads commands from the keeper, so the end of its input is the news of that death.
 */
final class DeathWatch {
  private static final String SCRIPT =
      """
      tasks=' '
      add() { tasks="$tasks$1 "; eval "task$1=\\$2"; }
      drop() { tasks="${tasks%% $1 *} ${tasks#* $1 }"; unset "task$1"; }
      empty() {
        echo 1 >"$1/cgroup.kill" || for round in 1 2 3 4 5; do
          while read -r member; do [ "$member" = 0 ] || kill -9 "$member"; done <"$1/cgroup.procs"
        done
      }
      fell() {
        kill -STOP "$1"
        for child in $(cat /proc/"$1"/task/*/children); do fell "$child"; done
        kill -9 "$1" "-$1"
      }
      trap '' HUP INT TERM
      trap 'for task in $tasks; do fell "$task"; eval "eval \\"\\$task$task\\""; done' EXIT
      """;

  private final Map<Integer, String> orders = new HashMap<>();
  private @Nullable Process shell;

  void guard(int leader, Start start) {
    StringBuilder last = new StringBuilder();
    start
        .cgroup()
        .mainFolder()
        .ifPresent(folder -> last.append("empty ").append(quote(folder.toString())).append(';'));
    Start.Container container = start.container();
    if (container != null) {
      // Any user can read a command's arguments, so the variables go by the shell's own means.
      last.append('(');
      container
          .remover()
          .environment()
          .forEach(
              (name, value) ->
                  last.append("command export ").append(quote(name + "=" + value)).append(';'));
      last.append("exec");
      container.remover().arguments().forEach(word -> last.append(' ').append(quote(word)));
      last.append(") &");
    }
    String order = "add " + leader + " " + quote(last.toString()) + "\n";
    tell(order);
    orders.put(leader, order);
  }

  /** Call it before the leader is reaped, after which its number may be another's. */
  void release(int leader) {
    if (orders.containsKey(leader)) {
      tell("drop " + leader + "\n");
      orders.remove(leader);
    }
  }

  /** Starts it, or starts it again if it was killed. */
  void revive() {
    if (shell == null || !shell.isAlive()) {
      try {
        shell =
            new ProcessBuilder("/bin/sh", "-s", "candor-sentinel")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        tell(SCRIPT + String.join("", orders.values()));
      } catch (IOException e) {
        shell = null;
      }
    }
  }

  private void tell(String commands) {
    try {
      if (shell != null) {
        shell.getOutputStream().write(commands.getBytes(StandardCharsets.UTF_8));
        shell.getOutputStream().flush();
      }
    } catch (IOException dead) {
      // Its successor is told everything.
    }
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  void dismiss() {
    try {
      if (shell != null) {
        shell.getOutputStream().close();
        shell.waitFor(1, TimeUnit.SECONDS);
      }
    } catch (IOException | InterruptedException e) {
      // This thread ends with the keeper anyway.
    }
  }
}
