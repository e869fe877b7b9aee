package dev.candor.federation.store;

import dev.candor.model.job.JobId;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Reads columns. */
final class Rows {
  private Rows() {}

  static String json(Object value) {
    return Json.MAPPER.writeValueAsString(value);
  }

  static <T> T json(ResultSet row, String column, Class<T> type) throws SQLException {
    return Json.MAPPER.readValue(row.getString(column), type);
  }

  /** Empty for a null. */
  static List<Long> numbers(ResultSet row, String column) throws SQLException {
    return row.getString(column) == null ? List.of() : List.of(json(row, column, Long[].class));
  }

  static List<JobId> ids(ResultSet row, String column) throws SQLException {
    return Stream.of(json(row, column, String[].class)).map(Rows::id).toList();
  }

  static JobId id(String text) {
    return JobId.parse(text).orElseThrow();
  }

  static <E extends Enum<E> & Coded> E code(ResultSet row, String column, Class<E> type)
      throws SQLException {
    return Coded.find(type, row.getString(column)).orElseThrow();
  }
}
