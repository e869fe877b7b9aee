package dev.candor.store;

import dev.candor.model.event.Event;
import dev.candor.model.state.WaitClock;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The writer's state from one load to the next failure, which spares its commits any reading. */
final class Epoch {
  /** It ends a statement on {@code cluster}, whose row then stays locked until the commit. */
  static final String FENCE = " WHERE epoch = ? AND (SELECT holder FROM lease) = ?";

  private final long number;
  private final String holder;
  private final Map<Long, WaitClock> clocks = new HashMap<>();
  private final Tally tally;
  private long lastJob;
  private long lastAlive;

  Epoch(Loaded loaded, String holder, Tally tally) {
    this.tally = tally;
    this.number = loaded.epoch();
    this.holder = holder;
    this.lastJob = loaded.state().lastJobId();
    this.lastAlive = loaded.state().lastAlive();
    loaded.state().clocks().forEach(clock -> clocks.put(clock.id(), clock));
  }

  void commit(Link link, List<Event> events, List<Write> writes, long aliveAt) throws SQLException {
    Changes changes = new Changes(new WaitCounts(clocks, lastAlive), tally);
    events.forEach(changes::add);
    writes.forEach(changes::add);
    lastJob = Math.max(lastJob, changes.lastJob());
    lastAlive = Math.max(lastAlive, aliveAt);
    fence(link);
    changes.execute(link);
    tally.markIfDue(link);
  }

  boolean prune(Link link, long before) throws SQLException {
    fence(link);
    return new Pruning(link, tally).step(before);
  }

  boolean keepOutput(Link link, List<OutputCopy> copies, long total) throws SQLException {
    fence(link);
    OutputRows rows = new OutputRows(link);
    for (OutputCopy copy : copies) {
      rows.add(copy);
    }
    return rows.trim(total);
  }

  private void fence(Link link) throws SQLException {
    String sql = "UPDATE cluster SET last_job = ?, last_alive = ?, counted_to = ?" + FENCE;
    if (link.update(sql, lastJob, lastAlive, tally.countedTo(), number, holder) == 0) {
      throw StoreFailure.fenced();
    }
  }
}
