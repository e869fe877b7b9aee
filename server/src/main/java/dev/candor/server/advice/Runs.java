package dev.candor.server.advice;

import dev.candor.model.event.Event;
import dev.candor.server.loop.Observer;
import dev.candor.simulator.forecast.RunHistory;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.Write;
import java.util.List;

/** Keeps the run times on which forecasts rest in step with the store. */
public final class Runs implements Observer {
  private static final int READ_AT_LOAD = 20_000;

  private final Store store;
  private volatile RunHistory history = new RunHistory();

  public Runs(Store store) {
    this.store = store;
  }

  RunHistory history() {
    return history;
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    RunHistory stored = new RunHistory();
    store.latestRuns(
        READ_AT_LOAD,
        run -> stored.add(run.job(), run.attempt(), run.termination(), run.endedAt()));
    history = stored;
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Event event : events) {
      if (event instanceof Event.AttemptEnded ended) {
        history.add(ended.job(), ended.attempt(), ended.outcome().termination(), ended.at());
      }
    }
  }
}
