package dev.candor.federation.store;

import dev.candor.store.StoreFailure;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log of the store's trouble once, however often it is met, and once of its end. */
public final class StoreWatch {
  private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);

  private final AtomicReference<StoreFailure.@Nullable Kind> told = new AtomicReference<>();
  private final String meanwhile;

  /** Takes a clause on how things go on without the store. */
  public StoreWatch(String meanwhile) {
    this.meanwhile = meanwhile;
  }

  public void failed(StoreFailure failure) {
    if (told.getAndSet(failure.kind()) == failure.kind()) {
      return;
    }
    String line =
        "cannot use the federation's store (%s); %s".formatted(failure.getMessage(), meanwhile);
    switch (failure.kind()) {
      case AWAY -> LOG.warn("{}", line);
      case BUG -> LOG.error("{}", line, failure);
      case FENCED, DISK_FULL, REFUSED, OTHER -> LOG.error("{}", line);
    }
  }

  public void worked() {
    if (told.getAndSet(null) != null) {
      LOG.info("the federation's store works again");
    }
  }
}
