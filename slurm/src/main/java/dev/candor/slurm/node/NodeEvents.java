package dev.candor.slurm.node;

import java.io.IOException;

/** What a node tells of its tasks, on any thread. */
public interface NodeEvents {
  void output(boolean stderr, byte[] bytes) throws IOException;

  /** With 128 plus the signal, if one killed it. */
  void exited(int rank, int code) throws IOException;

  /** All have exited, and their output has been told. */
  void done() throws IOException;
}
