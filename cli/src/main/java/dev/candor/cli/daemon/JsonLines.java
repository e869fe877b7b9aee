package dev.candor.cli.daemon;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.candor.cli.terminal.Output;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Writes each event as one JSON object on a line of stderr. */
final class JsonLines extends UnsynchronizedAppenderBase<ILoggingEvent> {
  /** Of one width, so that times sort as text. */
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final Output err;

  JsonLines(Output err) {
    this.err = err;
  }

  @Override
  protected void append(ILoggingEvent event) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("time", TIME.format(event.getInstant()));
    fields.put("level", event.getLevel().toString().toLowerCase(Locale.ROOT));
    fields.put("message", event.getFormattedMessage());
    if (event.getKeyValuePairs() != null) {
      event.getKeyValuePairs().forEach(pair -> fields.put(pair.key, pair.value));
    }
    fields.put("logger", event.getLoggerName());
    IThrowableProxy fault = event.getThrowableProxy();
    if (fault != null) {
      fields.put("stack_trace", ThrowableProxyUtil.asString(fault));
    }
    // JSON lets some of a terminal's control characters stand. Escaped, they are the same JSON.
    err.line(Words.printable(Json.MAPPER.writeValueAsString(fields)));
  }
}
