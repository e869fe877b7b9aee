package dev.candor.agent.step;

import static java.util.Objects.requireNonNull;

/** Feeds the task's own stdin. */
final class FeedStep extends Step {
  private final TaskInput stdin;

  FeedStep(StepChannel channel, TaskInput stdin) {
    super(channel);
    this.stdin = stdin;
  }

  @Override
  Frame run() {
    return stdin.take(this)
        ? Frame.of(Frame.Kind.ENDED, 0, null, null)
        : Frame.endedBecause(requireNonNull(cutBy()));
  }

  @Override
  void taskEnded() {
    cut("its task has ended");
  }
}
