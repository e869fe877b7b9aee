package dev.candor.agent.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/**
 * An attempt's own folder, which holds its checkpoint file. The task controls what is inside and
 * the agent may be root, so nothing here follows a link.
 */
public record Scratch(Path folder) {
  public Path checkpoint() {
    return folder.resolve(".candor-checkpoint");
  }

  /** When the checkpoint file was last touched, in milliseconds since 1970. */
  public Optional<Long> checkpointAt() {
    try {
      return Optional.of(
          Files.getLastModifiedTime(checkpoint(), LinkOption.NOFOLLOW_LINKS).toMillis());
    } catch (IOException neverTouched) {
      return Optional.empty();
    }
  }

  /** Removes the folder unless the task left files of its own there. */
  public void tidy() {
    checkpoint().toFile().delete();
    folder.toFile().delete();
  }
}
