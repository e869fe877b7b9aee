package dev.candor.cli.command;

import dev.candor.cli.terminal.OutputFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Undoes what a command has started, last first, whether the command ends or a signal ends the JVM.
 * After a signal the JVM exits with 128 plus its number, once this is done.
 */
public final class Cleanup implements AutoCloseable {
  private final Context context;
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final Thread hook = new Thread(this::onSignal, "cleanup");
  private volatile boolean signalled;

  public Cleanup(Context context) {
    this.context = context;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Starts something. A signal meanwhile waits for that, so that nothing is left half-started. */
  public synchronized <T> T start(Supplier<T> start, Consumer<T> undo) {
    if (signalled) {
      throw new Failure("interrupted");
    }
    T started = start.get();
    steps.push(() -> undo.accept(started));
    return started;
  }

  public boolean isSignalled() {
    return signalled;
  }

  private void onSignal() {
    signalled = true;
    undoAll();
  }

  private synchronized void undoAll() {
    List<RuntimeException> faults = new ArrayList<>();
    while (!steps.isEmpty()) {
      try {
        steps.pop().run();
      } catch (RuntimeException fault) {
        faults.add(fault);
      }
    }
    try {
      faults.forEach(fault -> context.complain(String.valueOf(fault.getMessage())));
    } catch (OutputFailure _) {
      // The terminal has gone, and with it anyone to tell.
    }
  }

  @Override
  public void close() {
    undoAll();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The hook is running already, and finds nothing left to do.
    }
  }
}
