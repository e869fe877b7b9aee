package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs commands inside the tests' JVM.
 *
 * @param folder the current folder, and the home of the default data folders
 * @param columns the terminal's width, or 0 for pipes
 */
public record Cli(Path folder, Map<String, String> env, int columns, String stdin) {
  public Cli(Path folder) {
    this(folder, Map.of("XDG_DATA_HOME", folder.toString()), 0, "");
  }

  public Cli with(String variable, String value) {
    Map<String, String> more = new TreeMap<>(env);
    more.put(variable, value);
    return new Cli(folder, more, columns, stdin);
  }

  public Cli onTerminal(int width) {
    return new Cli(folder, env, width, stdin);
  }

  public Cli reading(String text) {
    return new Cli(folder, env, columns, text);
  }

  public Result run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Context context =
        new Context(
            new ByteArrayInputStream(stdin.getBytes(UTF_8)),
            new Output(out, columns, false),
            new Output(err, columns, false),
            env,
            folder,
            Clock.systemUTC());
    boolean logged = ConsoleLog.isOn();
    int code = Main.run(context, arguments);
    if (logged) {
      ConsoleLog.restore();
    }
    return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The stdout of a command that must succeed. */
  public String out(String... arguments) {
    Result result = run(arguments);
    assertThat(result.code()).as(result.err()).isZero();
    return result.out();
  }
}
