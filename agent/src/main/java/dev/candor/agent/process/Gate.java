package dev.candor.agent.process;

import dev.candor.agent.kernel.Descriptor;

/** A pipe at which a new child waits for a line. If the pipe ends without one, the child exits. */
record Gate(Pipe pipe) implements AutoCloseable {
  static Gate shut() throws LaunchFailure {
    return new Gate(Pipe.forInput());
  }

  void open() {
    var _ = new Descriptor(pipe.writingEnd()).write(new byte[] {'\n'}, () -> true);
  }

  @Override
  public void close() {
    pipe.closeWritingEnd();
    pipe.close();
  }
}
