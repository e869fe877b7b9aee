package dev.candor.store.commit;

import dev.candor.model.event.Event;
import dev.candor.model.state.SavedClocks;
import dev.candor.store.Loaded;
import dev.candor.store.OutputCopy;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import dev.candor.store.rows.OutputRows;
import dev.candor.store.sql.Session;
import dev.candor.store.totals.Pruning;
import dev.candor.store.totals.SurgeWriter;
import dev.candor.store.totals.TotalsWriter;
import java.sql.SQLException;
import java.util.List;

/** The writer's state from one load to the next failure, which spares its commits any reading. */
public final class Epoch {
  /** It ends a statement on {@code cluster}, whose row then stays locked until the commit. */
  public static final String FENCE = " WHERE epoch = ? AND (SELECT holder FROM lease) = ?";

  private final long number;
  private final String holder;
  private final SavedClocks clocks;
  private final SurgeWriter surges = new SurgeWriter();
  private final TotalsWriter totalsWriter;
  private long lastJob;
  private long lastAlive;

  public Epoch(Loaded loaded, String holder, TotalsWriter totalsWriter) {
    this.totalsWriter = totalsWriter;
    this.number = loaded.epoch();
    this.holder = holder;
    this.lastJob = loaded.state().lastJobId();
    this.lastAlive = loaded.state().lastAlive();
    this.clocks = new SavedClocks(loaded.state().clocks());
  }

  public void commit(Session session, List<Event> events, List<Write> writes, long aliveAt)
      throws SQLException {
    Changes changes = new Changes(new ClockRows(clocks, surges, lastAlive), totalsWriter);
    events.forEach(changes::add);
    writes.forEach(changes::add);
    lastJob = Math.max(lastJob, changes.lastJob());
    lastAlive = Math.max(lastAlive, aliveAt);
    fence(session);
    changes.execute(session);
    totalsWriter.markIfDue(session);
  }

  public boolean prune(Session session, long before) throws SQLException {
    fence(session);
    return new Pruning(session, totalsWriter).step(before);
  }

  public boolean keepOutput(Session session, List<OutputCopy> copies, long total)
      throws SQLException {
    fence(session);
    OutputRows rows = new OutputRows(session);
    for (OutputCopy copy : copies) {
      rows.add(copy);
    }
    return rows.trim(total);
  }

  private void fence(Session session) throws SQLException {
    String sql = "UPDATE cluster SET last_job = ?, last_alive = ?, counted_to = ?" + FENCE;
    if (session.update(sql, lastJob, lastAlive, totalsWriter.countedTo(), number, holder) == 0) {
      throw StoreFailure.fenced();
    }
  }
}
