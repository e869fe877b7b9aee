package dev.candor.agent.step;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.kernel.Terminal;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exit;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Pipe;
import dev.candor.agent.process.ProcessTable;
import dev.candor.agent.process.ProcessTree;
import dev.candor.agent.process.Signal;
import dev.candor.agent.process.StartReport;
import dev.candor.agent.process.Wiring;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command beside a task's own processes. What it leaves in the background stays with the task.
 */
final class CommandStep extends Step {
  /** Between SIGHUP and SIGKILL, for a command whose client has gone. */
  private static final long GRACE_MILLIS = 1_000;

  private static final long BETWEEN_LOOKS_MILLIS = 20;

  /** More than any pipe holds; a stray process must not keep us reading for ever. */
  private static final int LAST_READS = 64;

  private static final byte[] END_OF_TEXT = {4};

  private final TaskSteps task;
  private final StepOrder.Run order;

  // The loop's.
  private @Nullable Child child;
  private @Nullable ProcessTree family;
  private @Nullable Terminal terminal;
  private boolean reaped;

  /** Our end of its stdin, if the input never came to its end. */
  private volatile @Nullable Descriptor unclosed;

  private volatile long givesUpAt = Long.MAX_VALUE;
  private volatile boolean exited;
  private volatile boolean killedWithTask;

  CommandStep(StepChannel channel, TaskSteps task, StepOrder.Run order) {
    super(channel);
    this.task = task;
    this.order = order;
  }

  boolean hasTerminal() {
    return order.columns() >= 0;
  }

  @Override
  Frame run() {
    while (isLive() && !onLoop(task.loop, task.host::isReady)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(BETWEEN_LOOKS_MILLIS));
    }
    try {
      Wiring wiring =
          hasTerminal()
              ? new Wiring.OnTerminal(Terminal.open(order.columns(), order.rows()))
              : Wiring.Piped.open();
      return run(
          wiring,
          wiring instanceof Wiring.OnTerminal(Terminal own)
              ? own.master()
              : ((Wiring.Piped) wiring).feed());
    } catch (LaunchFailure failure) {
      return unlaunched(failure.sentence());
    } catch (IOException failure) {
      return unlaunched("the node cannot make a terminal: " + failure.getMessage());
    }
  }

  private Frame run(Wiring wiring, Descriptor stdin) {
    String failure = onLoop(task.loop, () -> spawn(wiring)).orElse(null);
    if (failure != null) {
      stdin.close();
      return unlaunched(failure);
    }
    Child started = requireNonNull(child);
    new Descriptor(started.report().readingEnd()).awaitEnd();
    StartReport report = started.takeReport();
    if (!report.lacksProgram()) {
      channel.send(Frame.of(Frame.Kind.STARTED, 0));
    }
    CompletableFuture<Void> feeding = thread(() -> feed(stdin));
    // The last message says better what the shell would complain of.
    pump(
        started,
        report.lacksProgram()
            ? Map.of()
            : hasTerminal()
                ? Map.of(stdin, Frame.Kind.STDOUT)
                : Map.of(
                    new Descriptor(started.stdout().readingEnd()),
                    Frame.Kind.STDOUT,
                    new Descriptor(started.stderr().readingEnd()),
                    Frame.Kind.STDERR));
    String lost = cutBy();
    exited = lost == null;
    cut("it has ended");
    feeding.join();
    while (lost != null
        && onLoop(task.loop, () -> !processes().isEmpty())
        && task.loop.millisSinceBoot() < givesUpAt) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(BETWEEN_LOOKS_MILLIS));
    }
    return onLoop(task.loop, () -> conclude(started, report, lost));
  }

  private Command command() {
    Command own = task.host.command();
    return new Command(
        order.arguments(),
        order.environment(),
        own.folder(),
        own.account(),
        order.limits(),
        own.expendable());
  }

  /** On the loop, whose thread outlives every child. Returns why not, if it has not. */
  private Optional<String> spawn(Wiring wiring) {
    if (!isLive() || killedWithTask) {
      if (wiring instanceof Wiring.Piped(Pipe stdin)) {
        stdin.close();
      }
      return Optional.of(killedWithTask ? task.ending() : requireNonNull(cutBy()));
    }
    try {
      child = Child.start(command(), task.host.cgroupEntrances(), null, wiring, task.host::guard);
    } catch (LaunchFailure failure) {
      return Optional.of(failure.sentence());
    }
    terminal = wiring instanceof Wiring.OnTerminal(Terminal own) ? own : null;
    family = new ProcessTree(child.leader(), order.mark(), () -> Long.MIN_VALUE);

    return Optional.empty();
  }

  private void feed(Descriptor stdin) {
    AtomicBoolean amidLine = new AtomicBoolean();
    boolean whole =
        passInput(
            bytes -> {
              amidLine.set(bytes.length == 0 ? amidLine.get() : bytes[bytes.length - 1] != '\n');
              return stdin.write(bytes, this::isLive) == bytes.length;
            });
    if (whole && hasTerminal()) {
      // Amid a line, the first one only hands that line over.
      if (amidLine.get()) {
        stdin.write(END_OF_TEXT, this::isLive);
      }
      stdin.write(END_OF_TEXT, this::isLive);
    } else if (!hasTerminal()) {
      // The end of a pipe would pass for the end of the input, so it waits for the command's death.
      if (whole) {
        stdin.close();
      } else {
        unclosed = stdin;
      }
    }
  }

  /**
   * Passes the output on until the command has exited and, as ssh does, until whatever it left
   * behind has closed its pipes too.
   */
  private void pump(Child started, Map<Descriptor, Frame.Kind> streams) {
    List<Descriptor> open = new ArrayList<>(streams.keySet());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(Frame.LARGEST_PIECE);
      for (int lastReads = 0; lastReads < LAST_READS; ) {
        if (started.hasExited() && awaitsEnd(open)) {
          Descriptor.awaitAnyBriefly(open);
        } else {
          Descriptor.awaitAny(
              Stream.concat(open.stream(), Stream.of(new Descriptor(started.pidfd()))).toList());
        }
        boolean over = started.hasExited() && !awaitsEnd(open);
        boolean any = false;
        for (Descriptor stream : List.copyOf(open)) {
          int count = stream.read(buffer);
          if (count > 0) {
            channel.send(
                new Frame(
                    requireNonNull(streams.get(stream)),
                    buffer.asSlice(0, count).toArray(JAVA_BYTE)));
            any = true;
          } else if (count < 0) {
            open.remove(stream);
          }
        }
        if (over) {
          lastReads = any ? lastReads + 1 : LAST_READS;
        }
      }
    }
  }

  private boolean awaitsEnd(List<Descriptor> open) {
    return !open.isEmpty() && !hasTerminal() && isLive() && !killedWithTask;
  }

  private Frame conclude(Child started, StartReport report, @Nullable String lost) {
    if (lost != null) {
      processes().forEach(Signal.KILL::send);
    }
    task.host.release(started.pid());
    Exit exit = started.reap();
    reaped = true;
    started.stdout().close();
    started.stderr().close();
    Stream.ofNullable(terminal == null ? unclosed : terminal.master()).forEach(Descriptor::close);
    terminal = null;
    if (lost != null) {
      return Frame.endedBecause(lost);
    }
    if (report.folder(command()).isEmpty() && exit.code() != null) {
      finishTask("launch_failed", report.failure(command(), exit).sentence(), null);
      return Frame.of(
          Frame.Kind.ENDED,
          exit.code() == 0 ? 1 : exit.code(),
          null,
          report.failure(command(), exit).sentence());
    }
    Integer signal = exit.signal();
    boolean withTask = task.isStopping() || (killedWithTask && signal != null);
    finishTask(
        signal != null ? "signaled" : Objects.equals(exit.code(), 0) ? "succeeded" : "failed",
        signal == null ? "exited with code " + exit.code() : "killed by " + Exit.signalName(signal),
        exit);
    return Frame.of(Frame.Kind.ENDED, exit.code(), signal, withTask ? task.ending() : null);
  }

  private Frame unlaunched(String message) {
    task.loop.post(() -> finishTask("launch_failed", message, null));
    return Frame.endedBecause(message);
  }

  private void finishTask(String termination, String message, @Nullable Exit exit) {
    if (order.main()) {
      task.host.finish(termination, message, exit);
    }
  }

  /** On the loop. In a container they are no children of the runtime's client. */
  List<Integer> processes() {
    if (family == null || reaped) {
      return List.of();
    }
    return Stream.concat(family.members().stream(), inContainer().stream()).toList();
  }

  private List<Integer> inContainer() {
    return task.host.isInContainer() ? ProcessTable.marked(order.mark()) : List.of();
  }

  @Override
  void control(Frame frame) {
    task.loop.post(
        () -> {
          if (frame.kind() == Frame.Kind.RESIZE && terminal != null) {
            terminal.resize(frame.number(0), frame.number(1));
          } else if (frame.kind() == Frame.Kind.SIGNAL && child != null && !reaped) {
            List<Integer> contained = inContainer();
            contained.forEach(pid -> Signal.send(frame.number(0), pid));
            if (contained.isEmpty()) {
              child.signalGroup(frame.number(0));
            }
          }
        });
  }

  @Override
  void onCut() {
    if (!exited) {
      givesUpAt = task.loop.millisSinceBoot() + GRACE_MILLIS;
      task.loop.post(this::hangUp);
    }
  }

  private void hangUp() {
    finishTask("cancelled", "its session ended, since " + cutBy(), null);
    List<Integer> all = processes();
    all.forEach(Signal.HUP::send);
    all.forEach(Signal.CONT::send);
    task.loop.after(GRACE_MILLIS, () -> processes().forEach(Signal.KILL::send));
  }

  @Override
  void taskEnded() {
    killedWithTask = true;
    if (child == null) {
      cut(task.ending());
    }
    processes().forEach(Signal.KILL::send);
  }
}
