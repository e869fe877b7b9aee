package dev.candor.agent.keeper;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A command that kills what of a task lives outside its processes: a container. */
public record Remover(List<String> arguments, Map<String, String> environment) {
  static @Nullable Remover of(KeeperMessage message) {
    List<String> arguments = message.all("remover");
    return arguments.isEmpty() ? null : new Remover(arguments, message.pairs("remover_variable"));
  }

  KeeperMessage addTo(KeeperMessage message) {
    return message.withAll("remover", arguments).withPairs("remover_variable", environment);
  }

  /** Empty if it cannot be started; the agent removes the container too. */
  Optional<Process> start() {
    try {
      ProcessBuilder builder = new ProcessBuilder(arguments);
      builder.environment().clear();
      builder.environment().putAll(environment);
      Process process =
          builder
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      process.getOutputStream().close();
      return Optional.of(process);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
