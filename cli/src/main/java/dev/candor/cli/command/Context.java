package dev.candor.cli.command;

import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.model.text.Words;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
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

  /** A width of 0 columns means that the stream is no terminal. */
  public record Destination(OutputStream stream, int columns) {}

  /** The stdin of another process. */
  public interface Relayed {
    boolean isTerminal();
  }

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
    return of(
        System.in,
        new Destination(
            new FileOutputStream(FileDescriptor.out),
            Integer.getInteger("candor.stdout.columns", 0)),
        new Destination(
            new FileOutputStream(FileDescriptor.err),
            Integer.getInteger("candor.stderr.columns", 0)),
        Shell.variables(),
        Path.of("").toAbsolutePath());
  }

  /** That of a process with these streams. */
  public static Context of(
      InputStream in,
      Destination stdout,
      Destination stderr,
      Map<String, String> env,
      Path folder) {
    boolean dumb = "dumb".equals(env.get("TERM"));
    Output out =
        new Output(
            stdout.stream(),
            dumb ? 0 : stdout.columns(),
            env.getOrDefault("NO_COLOR", "").isEmpty());
    Output err = out.beside(stderr.stream(), dumb ? 0 : stderr.columns());
    return new Context(in, out, err, env, folder, Clock.system(ZoneId.systemDefault()));
  }

  /** Whether it is this process's own, so that its terminal and its signals are the command's. */
  public boolean isSystem() {
    return in.equals(System.in);
  }

  public boolean readsTerminal() {
    return in instanceof Relayed relayed
        ? relayed.isTerminal()
        : isSystem() && Boolean.getBoolean("candor.stdin.terminal");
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
