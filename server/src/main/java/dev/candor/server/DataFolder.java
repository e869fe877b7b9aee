package dev.candor.server;

import dev.candor.server.access.Secrets;
import dev.candor.store.database.Stores;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folder that one server at a time holds. All that it puts there is private. */
public final class DataFolder implements AutoCloseable {
  private static final String ADMIN_TOKEN = "admin.token";
  private static final String ADDRESS = "server.url";

  private final Path folder;
  private final FileChannel lock;

  private DataFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** The kernel drops the lock when the process ends, however it ends. */
  public static DataFolder lock(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder, permissions("rwx------"));
      }
      FileChannel lock =
          FileChannel.open(
              folder.resolve("server.lock"),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              permissions("rw-------"));
      if (!acquire(lock)) {
        lock.close();
        throw new StartFailure(
            "another server is using "
                + folder
                + "; stop it, or choose another folder with --data");
      }
      return new DataFolder(folder, lock);
    } catch (IOException failure) {
      throw StartFailure.cannot("use the data folder", folder, failure);
    }
  }

  private static boolean acquire(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException _) {
      return false;
    }
  }

  Path database() {
    return Stores.fileIn(folder);
  }

  /** The token that was given, else the one kept here, else a new one. */
  public String chooseAdminToken(@Nullable String given) {
    if (given != null) {
      return checked(given, "CANDOR_ADMIN_TOKEN", "unset it");
    }
    Path file = folder.resolve(ADMIN_TOKEN);
    try {
      return Files.exists(file)
          ? checked(Files.readString(file), file.toString(), "delete the file")
          : Secrets.newToken();
    } catch (IOException failure) {
      throw StartFailure.cannot("read", file, failure);
    }
  }

  private static String checked(String token, String source, String remedy) {
    if (!token.strip().matches("[!-~]{1,1000}")) {
      throw new StartFailure(
          "%s must be one word of at most 1000 ASCII characters; %s to have a token made"
              .formatted(source, remedy));
    }
    return token.strip();
  }

  boolean hasAdminToken() {
    return Files.exists(folder.resolve(ADMIN_TOKEN));
  }

  public void writeAdminToken(String token) {
    write(ADMIN_TOKEN, token);
  }

  /** For a token that has turned out to be no good. */
  public void deleteAdminToken() {
    try {
      Files.deleteIfExists(folder.resolve(ADMIN_TOKEN));
    } catch (IOException failure) {
      throw StartFailure.cannot("delete", folder.resolve(ADMIN_TOKEN), failure);
    }
  }

  public void writeAddress(URI address) {
    write(ADDRESS, address.toString());
  }

  /** Readers see the old line or the new one, never a part. */
  private void write(String name, String line) {
    Path file = folder.resolve(name);
    try {
      Path draft = Files.createTempFile(folder, name, ".tmp", permissions("rw-------"));
      Files.writeString(draft, line + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw StartFailure.cannot("write", file, failure);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(folder.resolve(ADDRESS));
    }
  }

  private static FileAttribute<?> permissions(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
