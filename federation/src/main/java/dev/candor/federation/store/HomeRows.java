package dev.candor.federation.store;

import dev.candor.model.api.RoutingView;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobId;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;

/** The table of homes. */
record HomeRows(Handle handle) {
  private static final String COLUMNS =
      "*, (SELECT content FROM inheritances WHERE inheritances.digest = inheritance) AS inherited";
  private static final int PRUNED_AT_ONCE = 1_000;

  Optional<Home> byKey(String user, String key) {
    return query(
            "SELECT " + COLUMNS + " FROM homes WHERE user_name = ? AND idempotency_key = ?",
            user,
            key)
        .findOne();
  }

  Optional<Home> byTicket(String ticket) {
    return query("SELECT " + COLUMNS + " FROM homes WHERE ticket = ?", ticket).findOne();
  }

  boolean add(Home home) {
    Home.Sender sender = home.sender();
    String inheritance =
        sender.inheritance() == null ? null : new InheritanceRows(handle).add(sender.inheritance());
    return handle.execute(
            """
        INSERT INTO homes (ticket, user_name, idempotency_key, digest, admin, folder, inheritance, cluster, routing, file, needs, replaces)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_name, idempotency_key) DO NOTHING""",
            home.ticket(),
            sender.user(),
            sender.key(),
            sender.digest(),
            sender.admin(),
            sender.folder(),
            inheritance,
            home.cluster(),
            Rows.json(home.routing()),
            home.file(),
            Rows.json(home.needs()),
            Rows.json(home.replaces().stream().map(JobId::toString).toList()))
        == 1;
  }

  boolean beginForward(String ticket) {
    return handle.execute(
            "UPDATE homes SET forwards = forwards + 1, sent_at = now() WHERE ticket = ? AND jobs IS NULL",
            ticket)
        == 1;
  }

  int voidForward(String ticket) {
    handle.execute("UPDATE homes SET forwards = forwards - 1 WHERE ticket = ?", ticket);
    return handle.execute(
        "DELETE FROM homes WHERE ticket = ? AND forwards = 0 AND jobs IS NULL", ticket);
  }

  /** Empty if it had its jobs already. */
  Optional<Home> confirm(String ticket, List<Long> jobs) {
    return query(
            "UPDATE homes SET jobs = ?, sent_at = NULL WHERE ticket = ? AND jobs IS NULL RETURNING "
                + COLUMNS,
            Rows.json(jobs),
            ticket)
        .findOne();
  }

  Map<String, String> unconfirmed(String cluster, int limit) {
    return handle
        .select(
            """
        SELECT ticket, user_name FROM homes WHERE cluster = ? AND abs(extract(epoch FROM now() - sent_at)) > 1
        ORDER BY sent_at LIMIT ?""",
            cluster,
            limit)
        .map((row, _) -> Map.entry(row.getString("ticket"), row.getString("user_name")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  int miss(Collection<String> tickets) {
    return handle
        .createUpdate(
            "UPDATE homes SET sent_at = NULL WHERE ticket = ANY(:tickets) AND sent_at < now() - INTERVAL '5 min'")
        .bindArray("tickets", String.class, tickets)
        .execute();
  }

  boolean prune(String cluster, Instant before) {
    return handle.execute(
            """
        DELETE FROM homes WHERE ticket IN (
          SELECT ticket FROM homes WHERE cluster = ? AND created_at < ?
          AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.ticket = homes.ticket AND ended_as IS NULL)
          AND NOT EXISTS (
            SELECT 1 FROM jobs AS moved JOIN jobs AS successor
            ON successor.cluster = regexp_replace(moved.moved_to, '-[0-9]+$', '')
            AND successor.number = CAST(substring(moved.moved_to FROM '[0-9]+$') AS BIGINT)
            WHERE moved.ticket = homes.ticket)
          LIMIT ?)""",
            cluster,
            Timestamp.from(before),
            PRUNED_AT_ONCE)
        == PRUNED_AT_ONCE;
  }

  private ResultIterable<Home> query(String sql, Object... values) {
    return handle
        .select(sql, values)
        .map(
            (row, _) ->
                new Home(
                    row.getString("ticket"),
                    new Home.Sender(
                        row.getString("user_name"),
                        row.getBoolean("admin"),
                        row.getString("folder"),
                        row.getString("inherited") == null
                            ? null
                            : Rows.json(row, "inherited", Inheritance.class),
                        row.getString("idempotency_key"),
                        row.getString("digest")),
                    Rows.json(row, "routing", RoutingView.class),
                    row.getString("file"),
                    Rows.numbers(row, "needs"),
                    Rows.ids(row, "replaces"),
                    Rows.numbers(row, "jobs")));
  }
}
