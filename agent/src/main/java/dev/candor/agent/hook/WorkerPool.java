package dev.candor.agent.hook;

import dev.candor.agent.loop.EventLoop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Does slow work off the loop. One thread does what is asked for together, which spares waking the
 * others, and answers each piece at once, so that the keeper starts one attempt while the next is
 * prepared. When the work takes more than a moment, another thread joins in.
 */
final class WorkerPool {
  private static final int THREADS = 4;
  private static final long PATIENCE_MILLIS = 20;

  private final EventLoop loop;
  private final ExecutorService threads;
  private final Queue<Supplier<Runnable>> undone = new ConcurrentLinkedQueue<>();

  // The loop's.
  private int working;
  private boolean callIsDue;
  private boolean watching;

  WorkerPool(String name, EventLoop loop) {
    this.loop = loop;
    threads =
        Executors.newFixedThreadPool(THREADS, Thread.ofPlatform().name(name, 0).daemon().factory());
  }

  /** Does the work, and then on the loop the step that it returns. Call it on the loop. */
  void run(Supplier<Runnable> work) {
    undone.add(work);
    if (!callIsDue) {
      callIsDue = true;
      loop.post(this::call);
    }
  }

  private void call() {
    callIsDue = false;
    if (!undone.isEmpty() && working < THREADS && !threads.isShutdown()) {
      working++;
      threads.execute(this::work);
      if (!watching) {
        watching = true;
        loop.after(PATIENCE_MILLIS, this::watch);
      }
    }
  }

  private void work() {
    try {
      for (Supplier<Runnable> next = undone.poll(); next != null; next = undone.poll()) {
        loop.post(next.get());
      }
    } finally {
      loop.post(this::finished);
    }
  }

  private void finished() {
    working--;
    call();
  }

  private void watch() {
    call();
    watching = working > 0;
    if (watching) {
      loop.after(PATIENCE_MILLIS, this::watch);
    }
  }

  /** On the loop. What is under way is finished. */
  void dismiss() {
    threads.shutdown();
  }
}
