package dev.candor.server.loop;

import dev.candor.model.event.Event;
import dev.candor.store.Loaded;
import dev.candor.store.StoreFailure;
import dev.candor.store.Write;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An observer on which no decision and no right of access rests, so that it may fail alone. */
public final class IsolatedObserver implements Observer {
  private static final Logger LOG = LoggerFactory.getLogger(IsolatedObserver.class);

  private final Observer observer;
  private boolean logged;

  public IsolatedObserver(Observer observer) {
    this.observer = observer;
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    logged = false;
    guard(() -> observer.loaded(loaded, now));
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    guard(() -> observer.committed(events, writes));
  }

  @Override
  public void dropped(long now) {
    guard(() -> observer.dropped(now));
  }

  private void guard(Runnable call) {
    try {
      call.run();
    } catch (StoreFailure failure) {
      throw failure; // The store failed and not the observer, so the load must be tried again.
    } catch (RuntimeException | StackOverflowError fault) {
      if (!logged) {
        logged = true;
        LOG.error(
            "a fault in Candor, to be reported; {} has missed some news, and scheduling goes on",
            observer.getClass().getSimpleName(),
            fault);
      }
    }
  }
}
