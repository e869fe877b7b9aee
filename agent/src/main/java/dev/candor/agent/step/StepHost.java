package dev.candor.agent.step;

import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exit;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task, as its steps need it. Every method is for the keeper's loop. */
public interface StepHost {
  /** Its own, without the words. */
  Command command();

  List<Path> cgroupEntrances();

  boolean isInContainer();

  /** False while its container is yet to start. */
  boolean isReady();

  /** All of them, with its steps' and those in its container. */
  List<Integer> processes();

  /** The process is killed if the keeper dies, until it is released. */
  void guard(int pid);

  void release(int pid);

  /**
   * Ends the task.
   *
   * @param exit that of its main step, which then stands for its own
   */
  void finish(String termination, String message, @Nullable Exit exit);
}
