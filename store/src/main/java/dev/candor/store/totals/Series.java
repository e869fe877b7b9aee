package dev.candor.store.totals;

import dev.candor.store.sql.Columns;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Whose running totals: a user in a queue, a gainer from preemption, or both. The rest is "". */
public record Series(String queue, String user, String forQueue, String forUser) {
  static Series of(ResultSet row) throws SQLException {
    return new Series(
        row.getString("queue"),
        row.getString("user_name"),
        row.getString("for_queue"),
        row.getString("for_user"));
  }

  Series victim() {
    return new Series(queue, user, "", "");
  }

  /** The victim and the gainer, each alone. */
  public List<Series> sides() {
    return List.of(victim(), new Series("", "", forQueue, forUser));
  }

  /** Each side with the other's queue. There are far fewer of these than pairs of users. */
  public List<Series> sidesWithQueues() {
    return List.of(new Series(queue, user, forQueue, ""), new Series(queue, "", forQueue, forUser));
  }

  /** All that a receipt of this pair counts for. */
  List<Series> all() {
    return Stream.of(List.of(this), sides(), sidesWithQueues()).flatMap(List::stream).toList();
  }

  String id() {
    String names = Columns.json(List.of(queue, user, forQueue, forUser));
    return UUID.nameUUIDFromBytes(names.getBytes(StandardCharsets.UTF_8)).toString();
  }
}
