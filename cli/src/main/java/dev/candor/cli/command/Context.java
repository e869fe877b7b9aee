package dev.candor.cli.command;

import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.model.text.Words;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine;

/**
 * All that a command takes from its surroundings.
 *
 * @param out data
 * @param err remarks and progress
 * @param folder the current folder, as an absolute path
 */
public record Context(
    InputStream in, Output out, Output err, Map<String, String> env, Path folder, Clock clock) {

  private static final ScopedValue<Context> OF_COMMAND = ScopedValue.newInstance();

  /** For a field of a command, or of its flags, that {@link #create} is making. */
  public static Context ofCommand() {
    return OF_COMMAND.get();
  }

  /** The parser's factory. */
  public <K> K create(Class<K> type) throws Exception {
    return ScopedValue.where(OF_COMMAND, this)
        .call(() -> CommandLine.defaultFactory().create(type));
  }

  /** For flags that are made without a parser, and so have their defaults. */
  public <K> K making(Supplier<K> maker) {
    return ScopedValue.where(OF_COMMAND, this).call(maker::get);
  }

  /** This process's own. The launcher finds out which streams are terminals. */
  public static Context system() {
    Map<String, String> env = Shell.variables();
    boolean dumb = "dumb".equals(env.get("TERM"));
    Output out =
        new Output(
            new FileOutputStream(FileDescriptor.out),
            dumb ? 0 : Integer.getInteger("candor.stdout.columns", 0),
            env.getOrDefault("NO_COLOR", "").isEmpty());
    Output err =
        out.beside(
            new FileOutputStream(FileDescriptor.err),
            dumb ? 0 : Integer.getInteger("candor.stderr.columns", 0));
    return new Context(
        System.in,
        out,
        err,
        env,
        Path.of("").toAbsolutePath(),
        Clock.system(ZoneId.systemDefault()));
  }

  /** Whether it is this process's own, so that its terminal and its signals are the command's. */
  public boolean isSystem() {
    return in.equals(System.in);
  }

  public boolean readsTerminal() {
    return isSystem() && Boolean.getBoolean("candor.stdin.terminal");
  }

  /** An environment variable. An empty one counts as unset. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(env.get(name)).filter(value -> !value.isEmpty());
  }

  /** Prints a sentence on stderr that is beside the data. */
  public void remark(String sentence) {
    err.line(err.paint(Style.DIM, Words.printable(sentence)));
  }

  /** Prints an error on stderr. */
  public void complain(String sentence) {
    err.line(err.paint(Style.RED, "candor: ") + Words.printable(sentence));
  }

  /** Prints a sentence on stderr that does not end the command. */
  public void warn(String sentence) {
    err.line(err.paint(Style.YELLOW, "warning: ") + Words.printable(sentence));
  }
}
