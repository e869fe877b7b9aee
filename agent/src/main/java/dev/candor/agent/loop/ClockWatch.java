package dev.candor.agent.loop;

import dev.candor.model.time.ClockSteps;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of each step of the node's wall clock. */
public final class ClockWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ClockWatch.class);
  private static final long EVERY_MILLIS = 5_000;

  private ClockWatch() {}

  public static void begin(EventLoop loop) {
    look(loop, loop.wallMillis() - loop.millis());
  }

  private static void look(EventLoop loop, long offset) {
    long before = loop.millis();
    long reading = loop.wallMillis() - offset;
    long step = ClockSteps.beyond(reading, before, loop.millis());
    if (step != 0) {
      LOG.warn(
          "this node's clock has stepped {}; durations and time limits are not affected",
          ClockSteps.words(step));
    }
    loop.after(EVERY_MILLIS, () -> look(loop, offset + step));
  }
}
