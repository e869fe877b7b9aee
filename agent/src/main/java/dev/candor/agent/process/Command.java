package dev.candor.agent.process;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A process to start.
 *
 * @param environment all of it; its PATH is where the program is looked for
 * @param folder where to run
 * @param spareFolder where to run if the account cannot enter that one; it is made if need be
 * @param account null for the agent's own
 */
public record Command(
    List<String> arguments,
    SortedMap<String, String> environment,
    String folder,
    @Nullable String spareFolder,
    @Nullable Account account) {
  String program() {
    return arguments.getFirst();
  }

  List<String> folders() {
    return spareFolder == null ? List.of(folder) : List.of(folder, spareFolder);
  }
}
