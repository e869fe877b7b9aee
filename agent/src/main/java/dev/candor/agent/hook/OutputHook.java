package dev.candor.agent.hook;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.OutputFile;
import dev.candor.model.attempt.Outcome;

/** Where a task's output goes, and the part of it that history keeps. */
record OutputHook(Outputs outputs, long bytes) implements Hook {
  @Override
  public void prepare(Plan plan) {
    plan.output = outputs.folder(plan.launch.id());
    plan.outputBytes = bytes;
    String path = plan.launch.output();
    if (path != null) {
      plan.file =
          new OutputFile(
              path,
              plan.folder,
              plan.switches ? plan.account : null,
              plan.inheritance == null ? null : plan.inheritance.umask(),
              // A later attempt appends, so that a preemption wipes out nothing.
              "0".equals(plan.launch.env().get("CANDOR_RESTARTS")));
    }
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
