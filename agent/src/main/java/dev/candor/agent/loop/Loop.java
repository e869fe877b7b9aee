package dev.candor.agent.loop;

import dev.candor.agent.process.Linux;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Runs steps one at a time, so that what they share needs no lock. Once closed, it drops them. */
public final class Loop implements EventLoop, AutoCloseable {
  private final long origin;
  private final Consumer<Throwable> onBug;
  private final ScheduledThreadPoolExecutor executor;

  /** A step that has not run yet. */
  public interface Timer {
    Timer NONE = () -> {};

    void cancel();
  }

  /** For work that keeps no records. */
  public Loop(String name) {
    this(name, 0);
  }

  /** The origin is that of the {@link NodeTime}. */
  public Loop(String name, long origin) {
    this(
        name,
        origin,
        bug ->
            LoggerFactory.getLogger(Loop.class)
                .error("a step of the agent failed; please report this as a bug", bug));
  }

  /** For the keeper, which has no logging library. */
  public Loop(String name, long origin, Consumer<Throwable> onBug) {
    this.origin = origin;
    this.onBug = onBug;
    executor =
        new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform().name(name).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  @Override
  public Timer after(long millis, Runnable step) {
    Future<?> future = executor.schedule(() -> run(step), millis, TimeUnit.MILLISECONDS);
    return () -> future.cancel(false);
  }

  @Override
  public long millis() {
    return origin + millisSinceBoot();
  }

  @Override
  public long wallMillis() {
    return System.currentTimeMillis();
  }

  @Override
  public long millisSinceBoot() {
    return Linux.millisSinceBoot();
  }

  /** Blocks another thread until the condition holds on this one, or until the time is up. */
  public void await(Duration limit, BooleanSupplier condition) {
    var met = new CompletableFuture<Boolean>();
    post(() -> check(condition, met));
    met.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private void check(BooleanSupplier condition, CompletableFuture<Boolean> met) {
    if (condition.getAsBoolean()) {
      met.complete(true);
    } else if (!met.isDone()) {
      after(10, () -> check(condition, met));
    }
  }

  private void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      onBug.accept(e);
    }
  }

  /** Finishes the steps that are due, and forgets the rest. */
  @Override
  public void close() {
    executor.close();
  }
}
