package dev.candor.store.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A private file that takes its name only when it is whole. Its writer holds a lock on a file
 * beside it, by which the next one tells what a killed writer has left.
 */
public final class PartialFile implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("candor\\d+\\.partial");
  private static final String LOCK = ".lock";

  /** Closing any channel to a file would give up this process's lock on it. */
  private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private PartialFile(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static synchronized PartialFile beside(Path file) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    removeAbandoned(folder);
    Path path =
        folder.resolve(
            "candor" + Long.toUnsignedString(new SecureRandom().nextLong()) + ".partial");
    FileAttribute<?> mode =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    PartialFile draft =
        new PartialFile(
            path,
            FileChannel.open(
                with(path, LOCK),
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                mode));
    try {
      OWN.add(path);
      var _ = draft.lock.lock();
      Files.createFile(path, mode);
      return draft;
    } catch (IOException failure) {
      draft.close();
      throw failure;
    }
  }

  private static void removeAbandoned(Path folder) throws IOException {
    try (DirectoryStream<Path> drafts =
        Files.newDirectoryStream(
            folder,
            entry ->
                NAME.matcher(entry.getFileName().toString()).matches() && !OWN.contains(entry))) {
      for (Path draft : drafts) {
        if (isAbandoned(draft)) {
          remove(draft);
        }
      }
    }
  }

  private static boolean isAbandoned(Path draft) {
    try (FileChannel channel = FileChannel.open(with(draft, LOCK), StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (NoSuchFileException _) {
      return true;
    } catch (IOException _) {
      return false; // The file is another account's.
    }
  }

  private static void remove(Path draft) {
    Stream.of("-journal", "", LOCK).forEach(suffix -> with(draft, suffix).toFile().delete());
  }

  private static Path with(Path draft, String suffix) {
    return draft.resolveSibling(draft.getFileName() + suffix);
  }

  public Path path() {
    return path;
  }

  /** It replaces nothing. */
  void becomes(Path file) throws IOException {
    force(path);
    Files.move(path, file);
    force(requireNonNull(path.getParent()));
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    remove(path);
    OWN.remove(path);
    lock.close();
  }
}
