package dev.candor.agent.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The folder that makes an agent the same node after a restart. One agent holds it at a time. */
public final class DataFolder implements AutoCloseable {
  private final Path path;
  private final FileChannel lock;
  private final String identity;
  private @Nullable String cluster;

  private DataFolder(Path path, FileChannel lock) throws IOException {
    this.path = path;
    this.lock = lock;
    Path secret = path.resolve("identity");
    if (Files.notExists(secret)) {
      PrivateFiles.replace(secret, UUID.randomUUID() + "\n");
    }
    this.identity = Files.readString(secret).strip();
    this.cluster = Files.exists(clusterFile()) ? Files.readString(clusterFile()).strip() : null;
  }

  /**
   * Empty if another agent holds it. A folder that exists keeps its mode: all inside is private.
   */
  public static Optional<DataFolder> lock(Path path) throws IOException {
    Path folder = Files.createDirectories(path, PrivateFiles.FOLDER).toRealPath();
    FileChannel lock =
        FileChannel.open(
            folder.resolve("agent.lock"),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            PrivateFiles.FILE);
    DataFolder held = null;
    try {
      held = lock.tryLock() == null ? null : new DataFolder(folder, lock);
      return Optional.ofNullable(held);
    } catch (OverlappingFileLockException heldInThisJvm) {
      return Optional.empty();
    } finally {
      if (held == null) {
        lock.close();
      }
    }
  }

  public Path path() {
    return path;
  }

  /** Tells this folder from any other on the machine, and gives nothing away. */
  public String tag() {
    return UUID.nameUUIDFromBytes(path.toString().getBytes(StandardCharsets.UTF_8))
        .toString()
        .substring(0, 13);
  }

  /** The secret that binds the node's name to this folder. */
  public String identity() {
    return identity;
  }

  /** The cluster that this folder first joined. */
  public @Nullable String cluster() {
    return cluster;
  }

  public void join(String id) throws IOException {
    PrivateFiles.replace(clusterFile(), id + "\n");
    cluster = id;
  }

  private Path clusterFile() {
    return path.resolve("cluster");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
