package dev.candor.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.Main;
import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Map;

/** Runs commands in this JVM, against the server whose data is beneath the current folder. */
final class Rehearsal {
  private static final int COLUMNS = 100;

  private Rehearsal() {}

  /**
   * Runs a line of words with spaces between, and gives its stdout.
   *
   * @throws IllegalStateException if it exits with another code
   */
  static String expect(int code, String line, String stdin) {
    return expect(code, line, stdin, Map.of("XDG_DATA_HOME", Context.system().folder().toString()));
  }

  static String expect(int code, String line, String stdin, Map<String, String> env) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Context system = Context.system();
    Context context =
        new Context(
            new ByteArrayInputStream(stdin.getBytes(UTF_8)),
            new Output(out, line.startsWith("submit") ? 0 : COLUMNS, true),
            system.err(),
            env,
            system.folder(),
            system.clock());
    int exit = Main.run(context, line.split(" ", -1));
    if (exit != code) {
      throw new IllegalStateException("'candor " + line + "' exited with " + exit);
    }
    return out.toString(UTF_8).strip();
  }

  static String run(String line) {
    return expect(0, line, "");
  }
}
