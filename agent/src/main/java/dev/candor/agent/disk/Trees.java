package dev.candor.agent.disk;

import dev.candor.agent.process.Linux;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Whole folders. A task may have made them and the agent may be root, so no link is followed. */
public final class Trees {
  private static final int DEEPEST = 200;
  private static final long BLOCK_BYTES = 4_096;
  private static final Set<PosixFilePermission> OWNERS_RIGHTS =
      PosixFilePermissions.fromString("rwx------");

  private Trees() {}

  /** About what it takes on disk, as far as it can be read; 0 only if it is not there. */
  public static long size(Path root) {
    if (!Linux.exists(root)) {
      return 0;
    }
    AtomicLong bytes = new AtomicLong(BLOCK_BYTES);
    try {
      Files.walkFileTree(
          root,
          Set.of(),
          DEEPEST,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              // A sparse file can claim any size, and the sum of all must still fit.
              bytes.updateAndGet(
                  sum ->
                      Math.min(
                          1L << 44, sum + Math.clamp(attributes.size(), BLOCK_BYTES, 1L << 44)));
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException unreadable) {
      // What was counted will do.
    }
    return bytes.get();
  }

  public static void delete(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> parent = Files.newDirectoryStream(root.getParent())) {
        delete((SecureDirectoryStream<Path>) parent, root.getFileName(), 0);
      } catch (DirectoryIteratorException e) {
        throw new IOException(e.getMessage(), e);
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
    if (depth > DEEPEST) {
      throw new IOException("folders are nested more than " + DEEPEST + " deep");
    }
    // A task may leave folders read-only, as Go's module cache does.
    PosixFileAttributeView mode =
        parent.getFileAttributeView(name, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    if (!mode.readAttributes().permissions().containsAll(OWNERS_RIGHTS)) {
      mode.setPermissions(OWNERS_RIGHTS);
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
