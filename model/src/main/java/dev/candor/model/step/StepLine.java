package dev.candor.model.step;

/** The server's way to the node's end of one step. */
public interface StepLine {
  /** It may wait while the way is busy. */
  void send(StepMessage message);

  /** Hangs the step up, unless it has ended. */
  void close(String cause);
}
