package dev.candor.server.loop;

import dev.candor.scheduler.Inspector;
import java.util.function.Function;

/** Work for the deciding thread. {@link Commands} has them all. */
@FunctionalInterface
public interface Command<T> {
  /** Acts before the pass, and returns how to make the reply after it. */
  Function<Inspector, T> apply(LeaderState cluster, long now);
}
