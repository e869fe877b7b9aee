package dev.candor.agent.check;

import dev.candor.agent.process.Account;
import dev.candor.agent.program.TimedProgram;
import dev.candor.model.attempt.AttemptId;
import java.util.Map;
import java.util.Optional;

/** The operator's program before each attempt. As a check, it says when a failure is over. */
public record Prolog(TimedProgram program, String node) implements Check {
  public static Optional<Prolog> of(
      CheckOptions options, String node, Map<String, String> environment) {
    return Optional.ofNullable(options.prolog())
        .map(name -> CheckOptions.find("--prolog", name, options.prologTimeout(), environment))
        .map(program -> new Prolog(program, node));
  }

  /** Why it failed, if it did. */
  public Optional<String> run(Map<String, String> variables) throws InterruptedException {
    return Optional.ofNullable(program.run(variables).failure())
        .map(failure -> "its prolog " + failure);
  }

  /** For no job, so that what is wrong with one user's cannot keep the node from all. */
  @Override
  public Optional<String> run() throws InterruptedException {
    return run(variables(node, new AttemptId(0, 0, 1, 0), Account.current().name(), ""));
  }

  @Override
  public boolean applies() {
    return false;
  }

  /** What it and the epilog are told. No word of a job's own is among them. */
  public static Map<String, String> variables(String node, AttemptId id, String user, String gpus) {
    return Map.of(
        "CANDOR_NODE",
        node,
        "CANDOR_JOB",
        Long.toString(id.job()),
        "CANDOR_TASK",
        Long.toString(id.task()),
        "CANDOR_ATTEMPT",
        Long.toString(id.number()),
        "CANDOR_USER",
        user,
        "CUDA_VISIBLE_DEVICES",
        gpus);
  }
}
