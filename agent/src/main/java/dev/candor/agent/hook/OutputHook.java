package dev.candor.agent.hook;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.keeper.Ending;
import dev.candor.model.attempt.Outcome;

/** Where a task's output goes, and the part of it that history keeps. */
record OutputHook(Outputs outputs, long bytes) implements Hook {
  @Override
  public void prepare(Plan plan) {
    plan.output = outputs.folder(plan.launch.id());
    plan.outputBytes = bytes;
  }

  @Override
  public Outcome conclude(Entry.Accepted attempt, Ending ending, Outcome outcome) {
    return !outcome.termination().spendsRetry() || ending.stderrTail().isEmpty()
        ? outcome
        : new Outcome(
            outcome.termination(),
            outcome.exitCode(),
            outcome.signal(),
            outcome.message(),
            outcome.usage(),
            // PostgreSQL stores no NUL in text.
            ending.stderrTail().replace('\0', '\uFFFD'));
  }
}
