package dev.candor.server;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.LoadView;
import dev.candor.model.event.Event;
import dev.candor.scheduler.Inspector;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.time.Clocks;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Records the cluster's load soon after it has changed, and at most once in ten seconds. While
 * nothing happens, it does nothing.
 */
final class Sampler implements Observer {
  private static final long INTERVAL_MILLIS = 10_000;

  /** Long enough for one sample to cover the whole start of a burst. */
  private static final long SHORTEST_DELAY_MILLIS = 2_000;

  private final InstantSource clock;
  private final AtomicBoolean due = new AtomicBoolean();
  private volatile @Nullable DecisionLoop loop;
  private volatile @Nullable LoadView last;
  private volatile long lastAt = Clocks.steadyMillis() - INTERVAL_MILLIS;

  Sampler(InstantSource clock) {
    this.clock = clock;
  }

  /** Comes before the loop's start. */
  void follow(DecisionLoop followed) {
    loop = followed;
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    last = null; // Another server may have led meanwhile.
    schedule();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    if (!events.isEmpty()) {
      schedule();
    }
  }

  private void schedule() {
    if (!due.getAndSet(true)) {
      long delay =
          Math.max(SHORTEST_DELAY_MILLIS, lastAt + INTERVAL_MILLIS - Clocks.steadyMillis());
      CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS, Thread.ofVirtual()::start)
          .execute(this::sample);
    }
  }

  /** It needs a thread of its own: a submit may wait for the committer, which gives the replies. */
  private void sample() {
    lastAt = Clocks.steadyMillis();
    due.set(false);
    DecisionLoop followed = requireNonNull(loop);
    try {
      LoadView load = DecisionLoop.await(followed.submitSoon(Commands.read(Inspector::load)));
      if (!load.equals(last)) {
        last = load;
        var _ = followed.submitSoon(Commands.write(new Write.Sampled(clock.millis(), load)));
      }
    } catch (Unavailable _) {
      // The loop has stopped or lost the lead, and its next load makes up for this.
    }
  }
}
