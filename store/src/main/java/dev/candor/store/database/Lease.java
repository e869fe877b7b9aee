package dev.candor.store.database;

import dev.candor.store.Leader;
import dev.candor.store.sql.Sessions;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** One server's dealings with the row that says who leads. Each is a single statement. */
public final class Lease {
  private static final long TERM_MILLIS = Leader.TERM.toMillis();

  private final Sessions sessions;
  private final String now;
  private final String holder;

  /** One that runs longer than any lease can was written before the clock was set back. */
  private final String running;

  private final LongSupplier steadyMillis;

  /** The end of the lease that was last seen, on the database's clock and on the steady one. */
  private long seenEnd = Long.MIN_VALUE;

  private long runsUntil = Long.MIN_VALUE;

  /** Takes the database's time in milliseconds, as SQL, and a name that no other server has. */
  public Lease(Sessions sessions, String now, String holder, LongSupplier steadyMillis) {
    this.sessions = sessions;
    this.now = now;
    this.holder = holder;
    this.steadyMillis = steadyMillis;
    this.running = "expires_at - %s BETWEEN 1 AND %d".formatted(now, 2 * TERM_MILLIS);
  }

  /** Takes or renews it if it may, and tells who has it. */
  public synchronized Leader take(String address) {
    // The database's clock may have been set, so another's lease must have run out by ours too.
    String sql =
        """
        UPDATE lease SET holder = ?, address = ?, expires_at = %s + ?
        WHERE holder IN ('', ?) OR (NOT %s AND ? = 1) RETURNING expires_at"""
            .formatted(now, running);
    int over = steadyMillis.getAsLong() >= runsUntil ? 1 : 0;
    return sessions
        .use(
            session ->
                session
                    .handle()
                    .select(sql, holder, address, TERM_MILLIS, holder, over)
                    .mapTo(long.class)
                    .findOne())
        .map(end -> new Leader(true, address, Leader.TERM, end - TERM_MILLIS))
        .orElseGet(this::watch);
  }

  private Leader watch() {
    Leader leader = find("true").orElseThrow();
    long end = leader.at() + leader.remaining().toMillis();
    if (end != seenEnd && leader.remaining().isPositive()) {
      seenEnd = end;
      runsUntil = steadyMillis.getAsLong() + Math.min(TERM_MILLIS, leader.remaining().toMillis());
    }
    return leader;
  }

  public Optional<Leader> leader() {
    return find(running);
  }

  /** True even after its end, until another takes it. */
  boolean isHeld() {
    return find("true").orElseThrow().self();
  }

  public void resign() {
    sessions.use(
        session ->
            session.update(
                "UPDATE lease SET holder = '', expires_at = 0 WHERE holder = ?", holder));
  }

  private Optional<Leader> find(String condition) {
    String sql = "SELECT *, %s AS now FROM lease WHERE %s".formatted(now, condition);
    return sessions.use(
        session ->
            session
                .handle()
                .select(sql)
                .map(
                    (row, _) ->
                        new Leader(
                            row.getString("holder").equals(holder),
                            row.getString("address"),
                            Duration.ofMillis(
                                Math.max(0, row.getLong("expires_at") - row.getLong("now"))),
                            row.getLong("now")))
                .findOne());
  }
}
