package dev.candor.server.intake;

import dev.candor.server.loop.Workers;
import dev.candor.server.report.LogRateLimiter;
import dev.candor.server.time.Clocks;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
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

  /** What the largest body takes while it is read, or a forecast's copy of a cluster. */
  public static final long HEAVY_BYTES = 48L << 20;

  /** Work that takes less is bounded by its other places alone. */
  private static final int MIB = 1 << 20;

  private static final int SMALL_ANSWER_BYTES = 256 << 10;

  /** The blocks of bodies that are in memory. */
  private final Gate bodies;

  /** In MiB, a quarter of the heap. */
  private final Gate memory;

  /** Every open request, however idle. Each takes about as much as a block. */
  private final Gate open;

  private final Gate work = new Gate(256, 64, LONGEST_LINE, LONGEST_WAIT);
  private final Gate forecasts = new Gate(16, 4, LONGEST_LINE, LONGEST_WAIT);

  /** Half of the store's readers, so that short reads never wait behind long ones. */
  private final Gate reports = new Gate(2, 1, LONGEST_LINE, LONGEST_WAIT);

  /** Each holds one chunk, here or on its node, for as long as its client is slow to read. */
  private final Gate outputs = new Gate(128, 8, LONGEST_LINE, LONGEST_WAIT);

  private final LogRateLimiter<String> told = new LogRateLimiter<>();
  private final Counter refusals;

  public Intake(MeterRegistry registry) {
    long heap = Runtime.getRuntime().maxMemory();
    int requests = Math.clamp(heap / 8 / BLOCK_BYTES, 1_024, 16_384);
    open = new Gate(requests, Math.min(requests / 4 * 3, 2_048), 0, Duration.ZERO);
    int blocks = Math.clamp(heap / 16 / BLOCK_BYTES, 1_024, 16_384);
    bodies = new Gate(blocks, Math.min(blocks / 4, 2_048), 0, Duration.ZERO);
    int mebibytes = Math.clamp(heap / 4 / MIB, 4, Integer.MAX_VALUE);
    memory = new Gate(mebibytes, mebibytes / 4 * 3, LONGEST_LINE, LONGEST_WAIT);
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
    try (var _ = open.enter(user, 1);
        var _ =
            bodyBytes < BLOCK_BYTES
                ? null
                : bodies.enter(user, Math.toIntExact(bodyBytes / BLOCK_BYTES))) {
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
   * @param heapBytes how much it may take at most
   */
  public void work(String user, Cost cost, int bodyBytes, long heapBytes, Consumer<Turn> handling) {
    int size = 1 + bodyBytes / BYTES_PER_PLACE;
    // Memory comes first, so that a wait for it holds up none of the same user's light requests.
    try (Gate.Place room = heapBytes < MIB ? null : memory.enter(user, (int) (heapBytes / MIB));
        Gate.Place place =
            switch (cost) {
              case BRIEF -> work.enter(user, size);
              case LIST -> work.enter(user, PLACES_PER_LIST);
              case FORECAST -> forecasts.enter(user, size);
              case REPORT -> reports.enter(user, 1);
              case OUTPUT -> outputs.enter(user, 1);
            }) {
      Turn turn = new Turn(user, place, room);
      if ((cost == Cost.BRIEF || cost == Cost.OUTPUT) && bodyBytes < BLOCK_BYTES) {
        handling.accept(turn);
      } else {
        Workers.runAside("candor-request", () -> handling.accept(turn));
      }
    }
  }

  /** The places of one request. */
  public final class Turn {
    private final String user;
    private final Gate.Place place;
    private final Gate.@Nullable Place room;

    private Turn(String user, Gate.Place place, Gate.@Nullable Place room) {
      this.user = user;
      this.place = place;
      this.room = room;
    }

    /** Makes room for others, before the request waits for anything slow. */
    public void stepAside() {
      place.close();
      if (room != null) {
        room.close();
      }
    }

    /** Sends an answer that a slow client would keep in memory. A large one counts as a body. */
    public void send(int bytes, Runnable sending) {
      try (var _ = bytes <= SMALL_ANSWER_BYTES ? null : bodies.enter(user, bytes / BLOCK_BYTES)) {
        stepAside();
        sending.run();
      }
    }
  }
}
