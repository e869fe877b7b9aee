package dev.candor.slurm.step;

import dev.candor.client.Step;
import dev.candor.model.step.StepMessage;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.process.ShellLimits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a command in a task of a job, with this process's streams and signals. */
record Entrance(Session session) {

  int run(String job, int task, List<String> command, Map<String, String> env, boolean terminal)
      throws InterruptedException {
    try (Step step = session.client().step(job, task)) {
      step.send(session.opening(StepMessage.Kind.EXEC, command, terminal).withEnv(env));
      return step.receive() instanceof StepMessage.Ended end
          ? conclude(end)
          : attach(step, terminal);
    }
  }

  int attach(Step step, boolean terminal) throws InterruptedException {
    return conclude(session.attach(step, terminal));
  }

  private int conclude(StepMessage.Ended end) {
    if (end.message() != null) {
      session.tell("srun: error: " + end.message());
    }
    return end.shellCode();
  }

  /** The words that run the command in this folder, with the caller's umask and limits. */
  static List<String> asCaller(Session session, Path folder, List<String> command) {
    return Stream.concat(
            Stream.of(
                "/bin/bash",
                "-pc",
                ShellLimits.script(session.inheritance(false)) + "cd -- \"$0\" && exec \"$@\"",
                folder.toString()),
            command.stream())
        .toList();
  }
}
