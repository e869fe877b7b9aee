package dev.candor.agent.disk;

import dev.candor.agent.process.Linux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An attempt's own folder and its checkpoint file. The task controls both and the agent may be
 * root, so nothing here follows a link.
 */
public record Scratch(Path folder, Path checkpoint) {
  /** With the checkpoint file inside, so that giving or mounting the folder is enough. */
  static Scratch holdingCheckpoint(Path folder) {
    return new Scratch(folder, folder.resolve(".candor-checkpoint"));
  }

  /** The task may read it, and cannot replace it. */
  public Path stopFile() {
    return beside(".stop");
  }

  /** Likewise. */
  public Path openMpiHosts() {
    return beside(".openmpi");
  }

  /** Likewise. */
  public Path mpichHosts() {
    return beside(".mpich");
  }

  private Path beside(String ending) {
    return folder.resolveSibling(folder.getFileName() + ending);
  }

  /** When the checkpoint file was last touched, in milliseconds since 1970. */
  Optional<Long> checkpointAt() {
    try {
      return Linux.exists(checkpoint)
          ? Optional.of(Files.getLastModifiedTime(checkpoint, LinkOption.NOFOLLOW_LINKS).toMillis())
          : Optional.empty();
    } catch (IOException removed) {
      return Optional.empty();
    }
  }

  /** Removes our files, and the folder unless the task left files of its own there. */
  void tidy() {
    Stream.of(checkpoint, stopFile(), openMpiHosts(), mpichHosts())
        .forEach(file -> file.toFile().delete());
    folder.toFile().delete();
  }
}
