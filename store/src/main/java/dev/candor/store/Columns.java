package dev.candor.store;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Values into columns and back. */
final class Columns {
  private Columns() {}

  static String json(Object value) {
    return Json.MAPPER.writeValueAsString(value);
  }

  static <T> T read(ResultSet row, String column, Class<T> type) throws SQLException {
    return Json.MAPPER.readValue(row.getString(column), type);
  }

  static <T> @Nullable T readIfSet(ResultSet row, String column, Class<T> type)
      throws SQLException {
    String text = row.getString(column);
    return text == null ? null : Json.MAPPER.readValue(text, type);
  }

  static @Nullable Long longIfSet(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  static <E extends Enum<E> & Coded> E code(ResultSet row, String column, Class<E> type)
      throws SQLException {
    return Coded.find(type, row.getString(column)).orElseThrow();
  }

  static @Nullable Instant instantIfSet(ResultSet row, String column) throws SQLException {
    Long millis = longIfSet(row, column);
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
