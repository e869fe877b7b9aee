package dev.candor.agent.keeper;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A command that kills what of a task lives outside its processes: a container. */
public record Remover(List<String> arguments, Map<String, String> environment) {
  static @Nullable Remover of(Message message) {
    List<String> arguments = message.all("remover");
    return arguments.isEmpty() ? null : new Remover(arguments, message.pairs("remover_variable"));
  }

  Message addTo(Message message) {
    return message.withAll("remover", arguments).withPairs("remover_variable", environment);
  }

  /** The same command, with its environment in its words. */
  List<String> words() {
    List<String> words = new ArrayList<>(List.of("/usr/bin/env", "--"));
    environment.forEach((name, value) -> words.add(name + "=" + value));
    words.addAll(arguments);
    return words;
  }

  /** Empty if it cannot be started; the agent removes the container too. */
  Optional<Process> start() {
    try {
      Process process =
          new ProcessBuilder(words())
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
