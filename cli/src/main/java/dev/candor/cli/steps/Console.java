package dev.candor.cli.steps;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a step that runs a command to this process's streams, terminal and signals. */
public final class Console {

  private static final Duration DOUBLE_PRESS = Duration.ofSeconds(1);

  private final Context context;
  private final Step step;
  private final boolean terminal;
  private volatile @Nullable Failure ownFailure;
  private long interruptedAt = System.nanoTime() - DOUBLE_PRESS.toNanos();

  public Console(Context context, Step step, boolean terminal) {
    this.context = context;
    this.step = step;
    this.terminal = terminal;
  }

  public static StepMessage.Open request(
      Context context, StepMessage.Kind kind, List<String> command, boolean terminal) {
    return new StepMessage.Open(
        kind,
        command,
        terminal ? LocalTerminal.size(context) : null,
        context.variable("TERM").filter(name -> name.matches("[\\w.+-]{1,64}")).orElse(null),
        0,
        Map.of());
  }

  /** For a step that has started. It returns with the terminal as it was. */
  StepMessage.Ended attach() throws InterruptedException {
    return attach(this::interrupt);
  }

  /** The same for a command that has rules of its own for Ctrl-C, and so gets every one. */
  public StepMessage.Ended attachPassingInterrupts() throws InterruptedException {
    return attach(() -> step.send(new StepMessage.Signal(TaskSignal.INT)));
  }

  private StepMessage.Ended attach(Runnable onInterrupt) throws InterruptedException {
    try (Cleanup cleanup = new Cleanup(context);
        Signals signals = new Signals()) {
      if (terminal && context.readsTerminal()) {
        cleanup.start(LocalTerminal::makeRaw, LocalTerminal::restore);
        signals.handle("WINCH", this::resize);
        resize();
      } else if (context.isSystem()) {
        Stream.of(TaskSignal.TERM, TaskSignal.HUP, TaskSignal.USR1)
            .forEach(
                signal ->
                    signals.handle(signal.name(), () -> step.send(new StepMessage.Signal(signal))));
        signals.handle("INT", onInterrupt);
        signals.ignore("TTIN");
      }
      Thread.ofPlatform().name("stdin").daemon().start(this::feed);
      return show();
    } catch (UnreachableException lost) {
      throw ownFailure == null ? lost : ownFailure;
    }
  }

  private synchronized void resize() {
    step.send(LocalTerminal.size(context));
  }

  /** A command that ignores SIGINT must not hold its user. */
  private synchronized void interrupt() {
    if (System.nanoTime() - interruptedAt < DOUBLE_PRESS.toNanos()) {
      giveUp(new Failure("interrupted twice, so Candor hangs up on the command"));
    }
    interruptedAt = System.nanoTime();
    step.send(new StepMessage.Signal(TaskSignal.INT));
  }

  private void giveUp(Failure failure) {
    ownFailure = failure;
    step.close();
  }

  private void feed() {
    byte[] buffer = new byte[StepMessage.Bytes.LARGEST];
    try {
      for (int count = Stdin.read(context, buffer);
          count >= 0;
          count = Stdin.read(context, buffer)) {
        if (!step.write(buffer, 0, count)) {
          return;
        }
      }
      step.send(new StepMessage.Eof());
    } catch (IOException fault) {
      giveUp(Failure.cannot("read", "stdin", fault));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private StepMessage.Ended show() throws InterruptedException {
    while (true) {
      StepMessage message = step.receive();
      if (message instanceof StepMessage.Ended end) {
        return end;
      }
      if (message instanceof StepMessage.Bytes(int stream, byte[] bytes)) {
        (stream == StepMessage.Bytes.STDOUT ? context.out() : context.err()).write(bytes);
      }
    }
  }

  /** Tells of an end that was not the command's own, and gives the code that a shell would. */
  static int conclude(Context context, String job, StepMessage.Ended end, boolean json) {
    if (json) {
      context.err().line(Json.MAPPER.writeValueAsString(end));
    } else if (end.message() != null) {
      context.complain("job " + job + ": " + end.message());
    }
    return end.shellCode();
  }

  static Failure lost(String job, UnreachableException fault) {
    return new Failure(
        "job %s: the step has ended, since this command %s".formatted(job, fault.getMessage()));
  }
}
