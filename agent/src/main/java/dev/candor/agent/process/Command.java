package dev.candor.agent.process;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A process to start.
 *
 * @param environment all of it; its PATH is where the program is looked for
 * @param folder where to run
 * @param account null for the agent's own
 * @param expendable whether it is to die first when the machine runs out of memory
 */
public record Command(
    List<String> arguments,
    Exports environment,
    String folder,
    @Nullable Account account,
    Limits limits,
    boolean expendable) {
  public Command withArguments(List<String> others) {
    return new Command(others, environment, folder, account, limits, expendable);
  }

  String program() {
    return arguments.getFirst();
  }
}
