package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.candor.agent.kernel.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** A pipe to or from a child. Our end never blocks. */
public record Pipe(int readingEnd, int writingEnd) {
  private static final int F_SETFL = 4;
  private static final int O_NONBLOCK = 0x800;

  static Pipe open() throws LaunchFailure {
    return open(Pipe::readingEnd);
  }

  static Pipe forInput() throws LaunchFailure {
    return open(Pipe::writingEnd);
  }

  private static Pipe open(ToIntFunction<Pipe> ours) throws LaunchFailure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      int error = Libc.PIPE2.call(ends.address(), Libc.O_CLOEXEC);
      if (error < 0) {
        throw new LaunchFailure("the node cannot make a pipe: " + Libc.describe(-error));
      }
      Pipe pipe = new Pipe(ends.getAtIndex(JAVA_INT, 0), ends.getAtIndex(JAVA_INT, 1));
      Libc.FCNTL.require(ours.applyAsInt(pipe), F_SETFL, O_NONBLOCK);
      return pipe;
    }
  }

  /** A task can open /dev/stdout and /dev/stderr only if what is behind them is its own. */
  void give(Account account) {
    Libc.FCHOWN.call(writingEnd, account.uid(), account.gid());
  }

  /** How many bytes were read: 0 once every writer has gone, and less if there are none yet. */
  public int read(MemorySegment buffer) {
    return Libc.READ.call(readingEnd, buffer.address(), buffer.byteSize());
  }

  void closeWritingEnd() {
    Libc.CLOSE.call(writingEnd);
  }

  public void close() {
    Libc.CLOSE.call(readingEnd);
  }
}
