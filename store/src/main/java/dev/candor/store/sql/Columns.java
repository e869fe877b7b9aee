package dev.candor.store.sql;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.ObjectWriter;

/** Values into columns and back. */
public final class Columns {
  private static final ObjectWriter WRITER =
      Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);
  private static final char STAND_IN = 0xFFFD;

  private Columns() {}

  public static String json(Object value) {
    return WRITER.writeValueAsString(value);
  }

  /** PostgreSQL refuses a NUL even in a search. No stored name has one, or its stand-in. */
  static @Nullable Object parameter(@Nullable Object value) {
    return value instanceof String text ? text.replace('\0', STAND_IN) : value;
  }

  public static <T> T read(ResultSet row, String column, Class<T> type) throws SQLException {
    return Json.MAPPER.readValue(row.getString(column), type);
  }

  public static <T> @Nullable T readIfSet(ResultSet row, String column, Class<T> type)
      throws SQLException {
    String text = row.getString(column);
    return text == null ? null : Json.MAPPER.readValue(text, type);
  }

  /** For what one damaged row must not keep from being read. Empty also if the column is null. */
  public static <T> Optional<T> readIfSound(ResultSet row, String column, Class<T> type)
      throws SQLException {
    return Optional.ofNullable(row.getString(column)).flatMap(json -> ifSound(json, type));
  }

  public static <T> Optional<T> ifSound(String json, Class<T> type) {
    try {
      return Optional.ofNullable(Json.MAPPER.readValue(json, type));
    } catch (JacksonException damaged) {
      return Optional.empty();
    }
  }

  public static @Nullable Long longIfSet(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  public static <E extends Enum<E> & Coded> E code(ResultSet row, String column, Class<E> type)
      throws SQLException {
    return Coded.find(type, row.getString(column)).orElseThrow();
  }

  public static @Nullable Instant instantIfSet(ResultSet row, String column) throws SQLException {
    Long millis = longIfSet(row, column);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
