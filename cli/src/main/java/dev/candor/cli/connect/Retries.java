package dev.candor.cli.connect;

import dev.candor.cli.command.Context;
import dev.candor.client.ClientException;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats requests while the server is away, so that a command outlasts a restart. */
public final class Retries {
  private static final Duration USUAL = Duration.ofMinutes(10);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Consumer<String> remarks;
  private final Duration limit;

  /** Waits for up to ten minutes at a time, and says so on stderr. */
  public Retries(Context context) {
    this(context, USUAL);
  }

  /** The same, for no longer than this. */
  public Retries(Context context, Duration atMost) {
    this(context::remark, Collections.min(List.of(atMost, USUAL)));
  }

  public Retries(Consumer<String> remarks, Duration limit) {
    this.remarks = remarks;
    this.limit = limit;
  }

  public <T> T ask(Supplier<T> request) throws InterruptedException {
    long began = System.nanoTime();
    for (boolean away = false; ; away = true) {
      try {
        T answer = request.get();
        if (away) {
          remarks.accept("the server is back");
        }
        return answer;
      } catch (ClientException fault) {
        if (!fault.isTemporary() || System.nanoTime() - began > limit.toNanos()) {
          throw fault;
        }
        if (!away) {
          remarks.accept(
              fault.getMessage()
                  + "; trying again for up to "
                  + Durations.format(limit.toMillis()));
        }
        Thread.sleep(PAUSE);
      }
    }
  }
}
