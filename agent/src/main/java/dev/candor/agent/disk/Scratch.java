package dev.candor.agent.disk;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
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

  void delete() throws IOException {
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> parent = Files.newDirectoryStream(folder.getParent())) {
        delete((SecureDirectoryStream<Path>) parent, folder.getFileName(), 0);
      }
    }
  }

  /** Works from open folders, so that swapping one for a link midway leads nowhere. */
  private static void delete(SecureDirectoryStream<Path> parent, Path name, int depth)
      throws IOException {
    if (!parent
        .getFileAttributeView(name, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .readAttributes()
        .isDirectory()) {
      parent.deleteFile(name);
      return;
    }
    if (depth > 200) {
      throw new IOException("folders are nested more than 200 deep");
    }
    try (SecureDirectoryStream<Path> inner =
        parent.newDirectoryStream(name, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : inner) {
        delete(inner, entry.getFileName(), depth + 1);
      }
    }
    parent.deleteDirectory(name);
  }
}
