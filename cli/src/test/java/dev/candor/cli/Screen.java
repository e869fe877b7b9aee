package dev.candor.cli;

import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import dev.candor.model.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;

/** A terminal of 100 columns at a fixed moment, for texts whose every line is checked. */
public final class Screen {
  public static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public Context context() {
    Output output = new Output(bytes, 100, false);
    return new Context(
        InputStream.nullInputStream(),
        output,
        output,
        Map.of(),
        Path.of("/"),
        Clock.fixed(NOW, ZoneOffset.UTC));
  }

  public String text() {
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** A view as a server would send it, but with single quotes. */
  public static <T> T view(Class<T> type, String json) {
    return Json.MAPPER.readValue(json.replace('\'', '"'), type);
  }
}
