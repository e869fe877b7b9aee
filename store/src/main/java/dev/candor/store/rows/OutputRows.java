package dev.candor.store.rows;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.store.KeptEnd;
import dev.candor.store.OutputCopy;
import dev.candor.store.StreamEnd;
import dev.candor.store.sql.Session;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** The ends of attempts' output, and how much of it each user has. */
public final class OutputRows {
  /** Bound one step, for which commits wait. */
  private static final int MOST_DROPS = 1_000;

  private static final long MOST_DROPPED_BYTES = 64L << 20;

  private static final String COUNT =
      """
      INSERT INTO output_totals AS old (user_name, kept) VALUES (?, ?)
      ON CONFLICT (user_name) DO UPDATE SET kept = old.kept + excluded.kept""";

  private record Row(long attempt, String stream, String user, long kept) {}

  private final Session session;
  private final Handle handle;

  public OutputRows(Session session) {
    this.session = session;
    this.handle = session.handle();
  }

  public static Optional<KeptEnd> find(Handle handle, long attempt, OutputStreamName stream) {
    return handle
        .select(
            "SELECT written, start_at, kept FROM outputs WHERE attempt = ? AND stream = ?",
            attempt,
            stream.code())
        .map(
            (row, _) -> {
              long written = row.getLong("written");
              long start = row.getLong("start_at");
              long kept = row.getLong("kept");
              return new KeptEnd(
                  written, kept == 0 ? written : start, kept, kept == 0 && start < written);
            })
        .findOne();
  }

  public static Optional<byte[]> bytes(
      Handle handle, long attempt, OutputStreamName stream, int from, int limit) {
    return handle
        .select(
            "SELECT substr(content, ?, ?) FROM outputs WHERE attempt = ? AND stream = ? AND kept > 0",
            from + 1,
            limit,
            attempt,
            stream.code())
        .map((row, _) -> row.getBytes(1))
        .findOne();
  }

  /** A copy may come twice, and a node's word counts only for its own attempts. */
  public void add(OutputCopy copy) throws SQLException {
    AttemptId id = copy.attempt();
    List<Map.Entry<Long, String>> found =
        handle
            .select(
                "SELECT sequence, user_name FROM attempts WHERE job = ? AND task = ? AND number = ? AND epoch = ? AND node = ?",
                id.job(),
                id.task(),
                id.number(),
                id.epoch(),
                copy.node())
            .map((row, _) -> Map.entry(row.getLong("sequence"), row.getString("user_name")))
            .list();
    for (Map.Entry<Long, String> attempt : found) {
      long added = 0;
      for (Map.Entry<OutputStreamName, StreamEnd> stream : copy.streams().entrySet()) {
        StreamEnd end = stream.getValue();
        long kept = end.bytes().length;
        added +=
            kept
                * session.update(
                    "INSERT INTO outputs VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    attempt.getKey(),
                    stream.getKey().code(),
                    attempt.getValue(),
                    end.written(),
                    end.start(),
                    kept,
                    end.bytes());
      }
      session.update(COUNT, attempt.getValue(), added);
    }
  }

  /**
   * Drops the oldest output of whoever has the most, so that a flood costs its own user first.
   *
   * @return whether there is still too much
   */
  public boolean trim(long total) throws SQLException {
    Map<String, Long> users = new TreeMap<>();
    handle
        .select("SELECT * FROM output_totals")
        .map((row, _) -> Map.entry(row.getString("user_name"), row.getLong("kept")))
        .forEach(user -> users.put(user.getKey(), user.getValue()));
    long excess = users.values().stream().mapToLong(Long::longValue).sum() - total;
    long dropped = 0;
    for (int i = 0; i < MOST_DROPS && dropped < Math.min(excess, MOST_DROPPED_BYTES); i++) {
      String user = Collections.max(users.entrySet(), Map.Entry.comparingByValue()).getKey();
      Row oldest =
          rows("user_name = ? AND kept > 0 ORDER BY attempt, stream LIMIT 1", user).getFirst();
      session.update(
          "UPDATE outputs SET kept = 0, content = NULL WHERE attempt = ? AND stream = ?",
          oldest.attempt(),
          oldest.stream());
      session.update(COUNT, user, -oldest.kept());
      users.merge(user, -oldest.kept(), Long::sum);
      dropped += oldest.kept();
    }
    return dropped < excess;
  }

  /**
   * Deletes the output of these attempts, or as much as fits one step.
   *
   * @return whether all of it is gone
   */
  public boolean delete(List<List<Long>> attempts) throws SQLException {
    long deleted = 0;
    for (List<Long> attempt : attempts) {
      if (deleted >= MOST_DROPPED_BYTES) {
        return false;
      }
      for (Row row : rows("attempt = ?", attempt.getFirst())) {
        session.update(
            "DELETE FROM outputs WHERE attempt = ? AND stream = ?", row.attempt(), row.stream());
        session.update(COUNT, row.user(), -row.kept());
        deleted += row.kept();
      }
    }
    return true;
  }

  private List<Row> rows(String condition, Object value) {
    return handle
        .select("SELECT attempt, stream, user_name, kept FROM outputs WHERE " + condition, value)
        .map(
            (row, _) ->
                new Row(
                    row.getLong("attempt"),
                    row.getString("stream"),
                    row.getString("user_name"),
                    row.getLong("kept")))
        .list();
  }
}
