package dev.candor.server.lead;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a deciding thread that hangs from one that works or rests. */
public final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

  /** Many times the longest turn that any request within the limits causes. */
  static final long LONGEST_TURN_MILLIS = 30_000;

  private record Turn(Thread thread, long began, AtomicBoolean logged) {}

  private final LongSupplier steadyMillis;
  private volatile @Nullable Turn turn;

  Watchdog(LongSupplier steadyMillis) {
    this.steadyMillis = steadyMillis;
  }

  public void begin() {
    turn = new Turn(Thread.currentThread(), steadyMillis.getAsLong(), new AtomicBoolean());
  }

  public void end() {
    Turn ended = turn;
    turn = null;
    if (ended != null && ended.logged().get()) {
      LOG.info("the deciding thread has finished its turn after all");
    }
  }

  /** The first to find it so logs where the thread stands. */
  boolean hangs() {
    Turn present = turn;
    if (present == null || steadyMillis.getAsLong() - present.began() < LONGEST_TURN_MILLIS) {
      return false;
    }
    if (!present.logged().getAndSet(true)) {
      Throwable place = new Throwable("where it stands");
      place.setStackTrace(present.thread().getStackTrace());
      LOG.error(
          "the deciding thread hangs, so this server gives up the lead; restart it, and report this",
          place);
    }
    return true;
  }
}
