package dev.candor.slurm.node;

import java.io.IOException;
import java.io.OutputStream;

/** One node's part of a step. */
public sealed interface StepNode permits LocalTasks, RemoteTasks {
  /** For those of its tasks that read srun's. Closing it ends their input. */
  OutputStream stdin() throws IOException;

  /** To each task's process group. The name has no SIG. */
  void signal(String name);
}
