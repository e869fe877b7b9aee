package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Kills what the tasks of a step leave behind, once it is closed or this process has died. */
final class Reaper {
  /** They have two seconds, in which a tee can still pass its last lines on. */
  private static final String SCRIPT =
      """
      trap '' HUP INT QUIT TERM USR1 USR2
      while read -r line; do groups=$line; done
      tries=40
      while [ $((tries -= 1)) -gt 0 ]; do
        left=
        for group in $groups; do ! kill -s 0 -- "$group" || left="$left $group"; done
        groups=$left
        [ -n "$groups" ] || exit
        sleep 0.05
      done
      kill -s KILL -- $groups
      """;

  private final Process shell =
      new ProcessBuilder("setsid", "/bin/sh", "-c", SCRIPT)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();

  Reaper() throws IOException {}

  /** These process groups, as negative ids, take the place of any before. */
  void guard(List<Long> groups) throws IOException {
    shell
        .getOutputStream()
        .write(
            groups.stream()
                .map(Object::toString)
                .collect(Collectors.joining(" ", "", "\n"))
                .getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  void reap() throws IOException, InterruptedException {
    shell.getOutputStream().close();
    shell.waitFor();
  }
}
