package dev.candor.cli.daemon;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.model.text.Words;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes each event as one line on stderr: time, level, message. */
final class LogLines extends UnsynchronizedAppenderBase<ILoggingEvent> {
  private final Output err;
  private final DateTimeFormatter time;
  private final boolean stackTraces;

  LogLines(Context surroundings, boolean stackTraces) {
    this.err = surroundings.err();
    this.time =
        DateTimeFormatter.ofPattern(
                err.isTerminal() ? "HH:mm:ss.SSS" : "uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT)
            .withZone(surroundings.clock().getZone());
    this.stackTraces = stackTraces;
  }

  @Override
  protected void append(ILoggingEvent event) {
    StringBuilder text = new StringBuilder();
    if (!event.getLoggerName().startsWith("dev.candor")) {
      text.append(event.getLoggerName()).append(": ");
    }
    text.append(event.getFormattedMessage());
    IThrowableProxy fault = event.getThrowableProxy();
    for (IThrowableProxy cause = fault; cause != null; cause = cause.getCause()) {
      text.append(" (")
          .append(cause.getClassName())
          .append(cause.getMessage() == null ? "" : ": " + cause.getMessage())
          .append(')');
    }
    err.line(
        "%s %s %s%s"
            .formatted(
                err.paint(Style.DIM, time.format(event.getInstant())),
                err.paint(
                    style(event.getLevel()),
                    Layout.pad(event.getLevel().toString(), "ERROR".length())),
                Words.printable(text.toString()),
                fault != null && stackTraces ? trace(fault) : ""));
  }

  private static String trace(IThrowableProxy fault) {
    return ThrowableProxyUtil.asString(fault)
        .lines()
        .map(line -> "\n    " + Words.printable(line.strip()))
        .collect(Collectors.joining());
  }

  private static Style style(Level level) {
    if (level.isGreaterOrEqual(Level.WARN)) {
      return level.equals(Level.WARN) ? Style.YELLOW : Style.RED;
    }
    return level.equals(Level.INFO) ? Style.GREEN : Style.DIM;
  }
}
