package dev.candor.federation.store;

import dev.candor.model.api.ClusterState;
import dev.candor.model.api.LoadView;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterable;

/** The table of members. */
record MemberRows(Handle handle) {
  /** Nobody is heard while the store is away, so after its start all get the time to be. */
  private static final String COLUMNS =
      """
      *, abs(extract(epoch FROM now() - heard_at)) > 10
        AND abs(extract(epoch FROM now() - pg_postmaster_start_time())) > 3 AS silent""";

  MemberCluster register(Heartbeat beat, String credential) {
    handle.execute(
        "INSERT INTO members (name, identity, address, load) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        beat.name(),
        beat.identity(),
        beat.address().toString(),
        Rows.json(beat.load()));
    handle.execute(
        "UPDATE members SET credential = ? WHERE name = ? AND identity = ? AND standing <> 'left'",
        credential,
        beat.name(),
        beat.identity());
    return query(
            "SELECT %s FROM members WHERE name = ? OR identity = ? ORDER BY identity <> ?",
            beat.name(), beat.identity(), beat.identity())
        .first();
  }

  Optional<MemberCluster> heartbeat(Heartbeat beat) {
    return query(
            "UPDATE members SET heard_at = now(), address = ?, load = ? WHERE name = ? AND identity = ? RETURNING %s",
            beat.address().toString(), Rows.json(beat.load()), beat.name(), beat.identity())
        .findOne();
  }

  List<MemberCluster> all() {
    return query("SELECT %s FROM members ORDER BY name").list();
  }

  MemberCluster setStanding(String name, ClusterState standing) {
    return query(
            "UPDATE members SET standing = ?, credential = CASE WHEN ? THEN credential END WHERE name = ? RETURNING %s",
            standing.code(), standing != ClusterState.LEFT, name)
        .one();
  }

  private ResultIterable<MemberCluster> query(String sql, Object... values) {
    return handle
        .select(sql.replace("%s", COLUMNS), values)
        .map(
            (row, _) ->
                new MemberCluster(
                    row.getString("name"),
                    row.getString("identity"),
                    URI.create(row.getString("address")),
                    row.getString("credential"),
                    Rows.code(row, "standing", ClusterState.class),
                    row.getBoolean("silent"),
                    moment(row.getTimestamp("joined_at").toInstant()),
                    moment(row.getTimestamp("heard_at").toInstant()),
                    Rows.json(row, "load", LoadView.class)));
  }

  private static Instant moment(Instant exact) {
    return exact.truncatedTo(ChronoUnit.MILLIS);
  }
}
