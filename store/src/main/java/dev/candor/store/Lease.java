package dev.candor.store;

import java.time.Duration;
import java.util.Optional;

/** One server's dealings with the row that says who leads. Each is a single statement. */
final class Lease {
  private static final long TERM_MILLIS = Leader.TERM.toMillis();

  private final Links links;
  private final String now;
  private final String holder;

  /** One that runs longer than any lease can was written before the clock was set back. */
  private final String running;

  /** Takes the database's time in milliseconds, as SQL, and a name that no other server has. */
  Lease(Links links, String now, String holder) {
    this.links = links;
    this.now = now;
    this.holder = holder;
    this.running = "expires_at - %s BETWEEN 1 AND %d".formatted(now, 2 * TERM_MILLIS);
  }

  /** Takes or renews it if it may, and tells who has it. */
  Leader take(String address) {
    String sql =
        "UPDATE lease SET holder = ?, address = ?, expires_at = %s + ? WHERE holder = ? OR NOT %s"
            .formatted(now, running);
    return links.use(link -> link.update(sql, holder, address, TERM_MILLIS, holder)) > 0
        ? new Leader(true, address, Leader.TERM)
        : find("true").orElseThrow();
  }

  Optional<Leader> leader() {
    return find(running);
  }

  /** True even after its end, until another takes it. */
  boolean isHeld() {
    return find("true").orElseThrow().self();
  }

  void resign() {
    links.use(
        link ->
            link.update("UPDATE lease SET holder = '', expires_at = 0 WHERE holder = ?", holder));
  }

  private Optional<Leader> find(String condition) {
    String sql =
        "SELECT *, expires_at - %s AS remaining FROM lease WHERE %s".formatted(now, condition);
    return links.use(
        link ->
            link.handle()
                .select(sql)
                .map(
                    (row, _) ->
                        new Leader(
                            row.getString("holder").equals(holder),
                            row.getString("address"),
                            Duration.ofMillis(Math.max(0, row.getLong("remaining")))))
                .findOne());
  }
}
