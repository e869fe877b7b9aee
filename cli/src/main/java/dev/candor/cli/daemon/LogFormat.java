package dev.candor.cli.daemon;

import dev.candor.cli.command.Converters;
import dev.candor.model.text.Coded;
import picocli.CommandLine.ITypeConverter;

/** The values of {@code --log-format}. */
enum LogFormat implements Coded {
  TEXT,
  JSON;

  static final class Reader implements ITypeConverter<LogFormat> {
    @Override
    public LogFormat convert(String text) throws Exception {
      return Converters.choice(LogFormat.class).convert(text);
    }
  }
}
