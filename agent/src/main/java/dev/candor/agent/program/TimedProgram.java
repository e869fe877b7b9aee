package dev.candor.agent.program;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exit;
import dev.candor.agent.process.Exports;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Limits;
import dev.candor.agent.process.Pipe;
import dev.candor.agent.process.Wiring;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program that may hang where no signal reaches it, as on a dead file server or driver. Only
 * the child touches a path, so no thread of the agent can hang with it.
 */
public final class TimedProgram {
  private static final int MOST_BYTES = 1 << 16;
  private static final int LONGEST_LINE = 300;

  private final Program program;
  private final Duration limit;

  /** Killed, and still there. While one is, another would only pile up beside it. */
  private final Queue<Child> stuck = new ConcurrentLinkedQueue<>();

  /**
   * How one run went.
   *
   * @param failure words that follow the program's name, and are safe to log; null if it exited 0
   * @param late whether it reached its time limit
   */
  public record Answer(@Nullable String failure, boolean late, String stdout) {}

  public TimedProgram(Program program, Duration limit) {
    this.program = program;
    this.limit = limit;
  }

  /** At the time limit, or an interrupt, its whole process group is killed. */
  public Answer run(Map<String, String> variables, String... arguments)
      throws InterruptedException {
    if (isStuck()) {
      return late();
    }
    Map<String, String> environment = new TreeMap<>(program.environment());
    environment.putAll(variables);
    List<String> words =
        Stream.concat(Stream.of(program.file().toString()), Stream.of(arguments)).toList();
    Child child;
    try {
      var command = new Command(words, Exports.of(environment), "/", null, Limits.NONE, false);
      child = Child.start(command, List.of(), null, new Wiring.Silent(), _ -> {});
    } catch (LaunchFailure e) {
      return new Answer("did not start: " + Words.printable(e.sentence()), false, "");
    }
    var stdout = new Text(child.stdout());
    var stderr = new Text(child.stderr());
    boolean exited = false;
    try {
      exited = await(child, List.of(stdout, stderr), limit);
    } finally {
      Stream.of(child.stdout(), child.stderr(), child.report()).forEach(Pipe::close);
      if (!exited) {
        child.killGroup();
        Descriptor.awaitAnyBriefly(List.of(new Descriptor(child.pidfd())));
        stuck.add(child);
      }
    }
    if (!exited) {

      return late();
    }
    return new Answer(failure(child.reap(), stdout + "\n" + stderr), false, stdout.toString());
  }

  private synchronized boolean isStuck() {
    for (Child child : List.copyOf(stuck)) {
      if (child.hasExited()) {
        stuck.remove(child);
        child.reap();
      }
    }
    return !stuck.isEmpty();
  }

  private Answer late() {
    return new Answer("gave no answer within " + Durations.format(limit.toMillis()), true, "");
  }

  /** Not until the pipes end, which a daemon that it has started may hold for ever. */
  private static boolean await(Child child, List<Text> texts, Duration limit)
      throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (true) {
      boolean exited = child.hasExited();
      List<Descriptor> awaited = new ArrayList<>(List.of(new Descriptor(child.pidfd())));
      texts.stream().filter(Text::read).forEach(text -> awaited.add(text.source));
      if (exited || System.nanoTime() - deadline > 0) {
        return exited;
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Descriptor.awaitAnyBriefly(awaited);
    }
  }

  private static @Nullable String failure(Exit exit, String output) {
    if (Objects.equals(exit.code(), 0)) {
      return null;
    }
    return output
        .lines()
        .filter(line -> !line.isBlank())
        .findFirst()
        .map(line -> "failed: " + Words.printable(Words.clip(line.strip(), LONGEST_LINE, "...")))
        .orElse(
            exit.signal() == null
                ? "exited with code " + exit.code()
                : "was killed by " + Exit.signalName(exit.signal()));
  }

  /** The beginning of what comes through a pipe. */
  private static final class Text {
    final Descriptor source;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Text(Pipe pipe) {
      source = new Descriptor(pipe.readingEnd());
    }

    /** Says whether more may come. */
    boolean read() {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment buffer = arena.allocate(MOST_BYTES);
        int count = source.read(buffer);
        int kept = Math.clamp(count, 0, MOST_BYTES - bytes.size());
        bytes.writeBytes(buffer.asSlice(0, kept).toArray(ValueLayout.JAVA_BYTE));
        return count >= 0;
      }
    }

    @Override
    public String toString() {
      return bytes.toString(StandardCharsets.UTF_8);
    }
  }
}
