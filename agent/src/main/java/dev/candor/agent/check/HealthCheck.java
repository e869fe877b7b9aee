package dev.candor.agent.check;

import dev.candor.agent.program.TimedProgram;
import java.util.Map;
import java.util.Optional;

/** The operator's own check. */
public record HealthCheck(TimedProgram program, String node) implements Check {
  public static Optional<Check> of(
      CheckOptions options, String node, Map<String, String> environment) {
    return Optional.ofNullable(options.healthCheck())
        .map(name -> CheckOptions.find("--health-check", name, options.timeout(), environment))
        .map(program -> new HealthCheck(program, node));
  }

  @Override
  public boolean applies() {
    return true;
  }

  @Override
  public Optional<String> run() throws InterruptedException {
    return Optional.ofNullable(program.run(Map.of("CANDOR_NODE", node)).failure())
        .map(failure -> "its health check " + failure);
  }
}
