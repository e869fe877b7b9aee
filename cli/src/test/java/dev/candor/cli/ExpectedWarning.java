package dev.candor.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.MessageFormatter;

/** Keeps one warning that a test provokes off the console. A second like it shows. */
public final class ExpectedWarning extends TurboFilter {
  private final String beginning;
  private final AtomicBoolean due = new AtomicBoolean();

  private ExpectedWarning(String beginning) {
    this.beginning = beginning;
  }

  /** That of an agent whose server is stopped. */
  public static ExpectedWarning ofLosing(URI server) {
    ExpectedWarning warning = new ExpectedWarning("lost the server at " + server + " ");
    ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(warning);
    return warning;
  }

  public void expect() {
    due.set(true);
  }

  @Override
  public FilterReply decide(
      Marker marker, Logger logger, Level level, String format, Object[] values, Throwable cause) {
    boolean isIt =
        level.equals(Level.WARN)
            && format != null
            && MessageFormatter.basicArrayFormat(format, values).startsWith(beginning);
    return isIt && due.getAndSet(false) ? FilterReply.DENY : FilterReply.NEUTRAL;
  }
}
