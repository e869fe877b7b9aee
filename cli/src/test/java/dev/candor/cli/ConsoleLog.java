package dev.candor.cli;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.ContextInitializer;
import ch.qos.logback.core.joran.spi.JoranException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tests' own logging. A command that sets logging up takes it over for the whole JVM, which
 * would hide the warnings of every later test.
 */
public final class ConsoleLog {
  private static final LoggerContext LOGGING = (LoggerContext) LoggerFactory.getILoggerFactory();

  private ConsoleLog() {}

  static boolean isOn() {
    return LOGGING.getLogger(Logger.ROOT_LOGGER_NAME).getAppender("stderr") != null;
  }

  public static synchronized void restore() {
    if (!isOn()) {
      LOGGING.reset();
      try {
        new ContextInitializer(LOGGING).autoConfig();
      } catch (JoranException failure) {
        throw new AssertionError(failure);
      }
    }
  }
}
