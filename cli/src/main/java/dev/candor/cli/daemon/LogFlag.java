package dev.candor.cli.daemon;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import dev.candor.cli.command.Context;
import dev.candor.model.text.Coded;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** {@code --log-level}, and the logging that it sets up. */
public final class LogFlag {
  /** From the least detail to the most. */
  public enum Detail implements Coded {
    ERROR,
    WARN,
    INFO,
    DEBUG,
    TRACE
  }

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      order = 950,
      description = "error, warn, info, debug or trace. Default: info, but warn for run --local.")
  private @Nullable Detail detail;

  public boolean isGiven() {
    return detail != null;
  }

  /** Sends Candor's log to stderr, and of its libraries' only warnings and errors. */
  public void apply(Context context, Detail usual) {
    apply(context, usual, LogFormat.TEXT);
  }

  void apply(Context context, Detail usual, LogFormat format) {
    Level level = Level.toLevel(Objects.requireNonNullElse(detail, usual).name());
    LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
    logging.reset();
    Appender<ILoggingEvent> lines =
        switch (format) {
          case TEXT -> new LogLines(context, !level.isGreaterOrEqual(Level.INFO));
          case JSON -> new JsonLines(context.err());
        };
    lines.setContext(logging);
    lines.start();
    Logger root = logging.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(lines);
    root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
    logging.getLogger("dev.candor").setLevel(level);
  }
}
