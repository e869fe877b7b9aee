package dev.candor.server.lead;

import dev.candor.store.StoreFailure;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log of trouble once, however often it recurs, and once of its end. */
final class Outage {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);

  /** A disk that is nearly full takes a few commits between two failures. */
  private static final long SETTLING_MILLIS = 10_000;

  private final Set<Object> told = new HashSet<>();
  private @Nullable Long wellSince;

  void failed(Throwable failure) {
    wellSince = null;
    if (!(failure instanceof StoreFailure store) || store.kind() == StoreFailure.Kind.BUG) {
      if (told.add(failure.getClass())) {
        LOG.error("a fault in Candor, to be reported; loading again from the store", failure);
      }
    } else if (told.add(store.kind())) {
      LOG.error(
          "{}; tasks keep running, and requests are refused until that passes",
          Duty.Refuse.after(store).detail());
    }
  }

  /** All is well at this moment. */
  void well(long now) {
    if (told.isEmpty()) {
      return;
    }
    if (wellSince == null) {
      wellSince = now;
    } else if (now - wellSince >= SETTLING_MILLIS) {
      LOG.info("the store works again");
      told.clear();
    }
  }

  boolean isOver() {
    return told.isEmpty();
  }
}
