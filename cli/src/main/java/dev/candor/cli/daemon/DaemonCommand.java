package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.AgentFailure;
import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.server.StartFailure;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that logs what it does, and runs until a signal or a refusal ends it. */
abstract class DaemonCommand implements Callable<Integer> {
  final Context context = Context.ofCommand();

  @Mixin private @Nullable LogFlag log;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      order = 951,
      converter = LogFormat.Reader.class,
      description = "text, or json for one object to a line. Default: text.")
  private LogFormat format = LogFormat.TEXT;

  @Override
  public final Integer call() throws InterruptedException {
    requireNonNull(log).apply(context, LogFlag.Detail.INFO, format);
    try (Cleanup cleanup = new Cleanup(context)) {
      run(cleanup);
    } catch (Failure | StartFailure | AgentFailure fault) {
      if (format == LogFormat.TEXT) {
        throw fault;
      }
      // Whoever collects the log must also get the line that matters most.
      LoggerFactory.getLogger(getClass()).error("{}", fault.getMessage());
      return ExitCode.SOFTWARE;
    }
    return ExitCode.OK;
  }

  /** Starts its parts through the cleanup, and waits. */
  abstract void run(Cleanup cleanup) throws InterruptedException;

  final Path folder(@Nullable Path flagged, Function<Context, Path> usual) {
    return flagged == null ? usual.apply(context) : context.folder().resolve(flagged);
  }
}
