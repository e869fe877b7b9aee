package dev.candor.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps one warning that a test provokes off the console. A second like it shows. */
public final class ExpectedWarning {
  private static final List<ExpectedWarning> DUE = new CopyOnWriteArrayList<>();

  private final String beginning;

  /** Named in warnings.xml, so that it is there again after each {@link ConsoleLog#restore}. */
  public static final class Gate extends Filter<ILoggingEvent> {
    @Override
    public FilterReply decide(ILoggingEvent event) {
      for (ExpectedWarning warning : DUE) {
        if (event.getLevel().equals(Level.WARN)
            && event.getFormattedMessage().startsWith(warning.beginning)
            && warning.withdraw()) {
          return FilterReply.DENY;
        }
      }
      return FilterReply.NEUTRAL;
    }
  }

  private ExpectedWarning(String beginning) {
    this.beginning = beginning;
  }

  public static ExpectedWarning of(String beginning) {
    return new ExpectedWarning(beginning);
  }

  /** That of an agent whose server is stopped. */
  public static ExpectedWarning ofLosing(URI server) {
    return of("lost the server at " + server + " ");
  }

  public void expect() {
    if (!DUE.contains(this)) {
      DUE.add(this);
    }
  }

  /** Whether it was still expected. */
  public boolean withdraw() {
    return DUE.remove(this);
  }
}
