package dev.candor.server.delivery;

import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.notices.Notice;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredNotice;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one destination's notices, oldest first, while this server leads. */
final class Courier {
  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long LONGEST_PAUSE_MILLIS = 60_000;
  private static final Duration GIVEN_UP_AFTER = Duration.ofDays(3);
  private static final int AT_ONCE = 100;

  /** What all couriers of a server work with. */
  record Base(
      Store store,
      BooleanSupplier leads,
      InstantSource clock,
      MeterRegistry registry,
      Consumer<StoredNotice> settle) {}

  private final String name;
  private final Channel channel;
  private final Base base;
  private final Semaphore news = new Semaphore(0);
  private final Set<String> refusedUsers = new HashSet<>();
  private final Thread thread;
  private volatile boolean away;

  Courier(String name, Channel channel, Base base) {
    this.name = name;
    this.channel = channel;
    this.base = base;
    Gauge.builder("candor.notices.destination.away", () -> away ? 1 : 0)
        .description("1 while a destination takes no notices")
        .tag("destination", name)
        .register(base.registry());
    this.thread = Thread.ofPlatform().name("candor-notices-" + name).daemon().start(this::run);
  }

  void wake() {
    news.release();
  }

  void stop() {
    thread.interrupt();
  }

  private void run() {
    try {
      long pause = 0;
      while (true) {
        if (pause == 0) {
          news.acquire();
        } else if (away) {
          Thread.sleep(pause);
        } else {
          var _ = news.tryAcquire(pause, TimeUnit.MILLISECONDS);
        }
        news.drainPermits();
        pause = round() ? 0 : Math.clamp(2 * pause, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
      }
    } catch (InterruptedException _) {
      // The next leader sends what is left.
    }
  }

  /** Returns whether none is left. */
  private boolean round() throws InterruptedException {
    try {
      int deferred = 0;
      for (List<StoredNotice> next = unsent(0); !next.isEmpty(); next = unsent(deferred)) {
        for (StoredNotice stored : next) {
          Channel.Result result = base.leads().getAsBoolean() ? deliver(stored) : null;
          if (result == null || result instanceof Channel.Result.Away) {
            return false;
          }
          deferred += result instanceof Channel.Result.Deferred ? 1 : 0;
        }
      }
      return deferred == 0;
    } catch (StoreFailure | Unavailable _) {
      return false; // Those who meet an outage of the store first log it.
    } finally {
      channel.rest();
    }
  }

  private List<StoredNotice> unsent(int skipped) {
    return base.store().unsentNotices(name, skipped, AT_ONCE);
  }

  private Channel.Result deliver(StoredNotice stored) throws InterruptedException {
    Notice notice = Json.MAPPER.readValue(stored.content(), Notice.class);
    Channel.Result result =
        base.clock().millis() - stored.queuedAt() > GIVEN_UP_AFTER.toMillis()
            ? new Channel.Result.Rejected(
                "it has not taken it in %s days".formatted(GIVEN_UP_AFTER.toDays()))
            : tried(notice);
    switch (result) {
      case Channel.Result.Sent _ -> {
        refusedUsers.remove(notice.user());
        settle(stored, "sent");
      }
      case Channel.Result.Rejected(String cause) -> {
        warnOnce(notice, "is dropped", cause);
        settle(stored, "dropped");
      }
      case Channel.Result.Deferred(String cause) -> warnOnce(notice, "is put off", cause);
      case Channel.Result.Away _ -> {}
    }
    return result;
  }

  private Channel.Result tried(Notice notice) throws InterruptedException {
    Channel.Result result;
    try {
      result = channel.send(notice);
    } catch (RuntimeException fault) {
      // This thread must outlive whatever a library makes of an address or an answer.
      result = new Channel.Result.Away(fault.toString());
    }
    if (result instanceof Channel.Result.Away(String cause) && !away) {
      LOG.warn(
          "{} takes no notices ({}); they are kept, and tried again",
          channel,
          Words.printable(cause));
    } else if (away && !(result instanceof Channel.Result.Away)) {
      LOG.info("{} takes notices again", channel);
    }
    away = result instanceof Channel.Result.Away;
    return result;
  }

  private void warnOnce(Notice notice, String fate, String cause) {
    if (refusedUsers.add(notice.user())) {
      LOG.warn(
          "a notice of job {} of {} for {} {}: {}",
          notice.job(),
          notice.user(),
          channel,
          fate,
          Words.printable(cause));
    }
  }

  private void settle(StoredNotice stored, String outcome) {
    base.settle().accept(stored);
    Counter.builder("candor.notices")
        .description("Notices that were sent, or dropped")
        .tags("destination", name, "outcome", outcome)
        .register(base.registry())
        .increment();
  }
}
