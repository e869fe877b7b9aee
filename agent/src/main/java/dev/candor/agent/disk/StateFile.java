package dev.candor.agent.disk;

import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * A record that one agent leaves for the next about running tasks. It is not synced, since a power
 * cut ends those too.
 */
public final class StateFile {
  private StateFile() {}

  public static void write(Path file, Record state) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.write(draft, Json.MAPPER.writeValueAsBytes(state));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Empty if it is missing or torn. */
  public static <T extends Record> Optional<T> read(Path file, Class<T> type) {
    try {
      return Optional.ofNullable(Json.MAPPER.readValue(Files.readAllBytes(file), type));
    } catch (IOException | JacksonException unusable) {
      return Optional.empty();
    }
  }
}
