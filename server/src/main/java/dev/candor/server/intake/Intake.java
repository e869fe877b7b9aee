package dev.candor.server.intake;

import dev.candor.server.loop.Workers;
import dev.candor.server.report.Folding;
import dev.candor.server.time.Clocks;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets users' requests in, a bounded amount of work at a time. That bounds each turn of the
 * decision loop too. Agents do not come this way, so they wait for no user's line.
 */
public final class Intake {
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

  /** A body is counted in these. The first is read before the request counts at all. */
  public static final int BLOCK_BYTES = 16 << 10;

  private static final int BYTES_PER_PLACE = 1 << 10;
  private static final int PLACES_PER_LIST = 32;
  private static final int LONGEST_LINE = 192;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  /** So that a client that ignores Retry-After cannot spend the server's time on refusals. */
  private static final Duration REFUSAL_DELAY = Duration.ofMillis(250);

  /** Bounds memory: every open request, however idle, and each block of its body. */
  private final Gate open = new Gate(16_384, 2_048, 0, Duration.ZERO);

  private final Gate work = new Gate(256, 64, LONGEST_LINE, LONGEST_WAIT);
  private final Gate forecasts = new Gate(16, 4, LONGEST_LINE, LONGEST_WAIT);

  /** Half of the store's readers, so that short reads never wait behind long ones. */
  private final Gate reports = new Gate(2, 1, LONGEST_LINE, LONGEST_WAIT);

  /** Each holds one chunk, here or on its node, for as long as its client is slow to read. */
  private final Gate outputs = new Gate(128, 8, LONGEST_LINE, LONGEST_WAIT);

  private final Folding<String> told = new Folding<>();
  private final Counter refusals;

  public Intake(MeterRegistry registry) {
    this.refusals =
        Counter.builder("candor.requests.overloaded")
            .description("Requests that were answered with 429")
            .register(registry);
  }

  /**
   * Counts a request as open, with a body of at most this size, while it is handled.
   *
   * @throws Overloaded from this or from {@link #work} within
   */
  public void whileOpen(String user, long bodyBytes, Runnable handling) {
    try (var _ = open.enter(user, 1 + Math.toIntExact(bodyBytes / BLOCK_BYTES))) {
      handling.run();
    } catch (Overloaded overload) {
      refusals.increment();
      if (isNews(user)) {
        LOG.info("requests of {} are put off: {}", user, overload.getMessage());
      }
      LockSupport.parkNanos(REFUSAL_DELAY.toNanos());
      throw overload;
    }
  }

  private synchronized boolean isNews(String user) {
    return told.admits(List.of(user), Clocks.steadyMillis());
  }

  /**
   * Does the work in the user's turn.
   *
   * @param handling is given a way to make room for others before it waits for anything slow
   */
  public void work(String user, Cost cost, int bodyBytes, Consumer<Runnable> handling) {
    int size = 1 + bodyBytes / BYTES_PER_PLACE;
    try (Gate.Place place =
        switch (cost) {
          case BRIEF -> work.enter(user, size);
          case LIST -> work.enter(user, PLACES_PER_LIST);
          case FORECAST -> forecasts.enter(user, size);
          case REPORT -> reports.enter(user, 1);
          case OUTPUT -> outputs.enter(user, 1);
        }) {
      if ((cost == Cost.BRIEF || cost == Cost.OUTPUT) && bodyBytes < BLOCK_BYTES) {
        handling.accept(place::close);
      } else {
        Workers.runAside("candor-request", () -> handling.accept(place::close));
      }
    }
  }
}
