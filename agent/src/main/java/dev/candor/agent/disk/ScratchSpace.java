package dev.candor.agent.disk;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where scratch folders lie. Other accounts cannot reach the data folder, so theirs are in a
 * temporary folder of the agent's, which they may pass through but neither list nor change.
 */
public final class ScratchSpace implements AutoCloseable {
  private final Path own;
  private final Path linkToShared;

  public ScratchSpace(Path data) throws IOException {
    own = Files.createDirectories(data.resolve("scratch"), PrivateFiles.FOLDER);
    linkToShared = data.resolve("shared-scratch");
  }

  /** Makes the folder of an attempt; the account is null for the agent's own. */
  public Scratch create(AttemptId id, @Nullable Account account) throws IOException {
    Path parent = account == null ? own : sharedOrNew();
    Path folder = Files.createDirectories(parent.resolve(id.toString()), PrivateFiles.FOLDER);
    if (account != null) {
      PrivateFiles.give(folder, account);
    }
    return new Scratch(folder);
  }

  /** Everywhere that the attempt's folder could be. */
  public List<Scratch> places(AttemptId id) {
    return Stream.concat(Stream.of(own), shared().stream())
        .map(parent -> new Scratch(parent.resolve(id.toString())))
        .toList();
  }

  /** When the attempt last touched its checkpoint file, in milliseconds since 1970. */
  public Optional<Long> checkpointAt(AttemptId id) {
    return places(id).stream().flatMap(place -> place.checkpointAt().stream()).findAny();
  }

  /** A cleaner of temporary files may remove the folder, and then anyone could take its name. */
  private Optional<Path> shared() {
    if (!Files.isSymbolicLink(linkToShared)) {
      return Optional.empty();
    }
    try {
      Path folder = Files.readSymbolicLink(linkToShared);
      return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
              && owner(folder).equals(owner(own))
          ? Optional.of(folder)
          : Optional.empty();
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  private static Object owner(Path path) throws IOException {
    return Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS);
  }

  private synchronized Path sharedOrNew() throws IOException {
    Optional<Path> present = shared();
    if (present.isPresent()) {
      return present.get();
    }
    Path folder = Files.createTempDirectory("candor-scratch-").toAbsolutePath();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    Files.deleteIfExists(linkToShared);
    Files.createSymbolicLink(linkToShared, folder);
    return folder;
  }

  /** Leaves no empty temporary folder behind. */
  @Override
  public synchronized void close() {
    if (shared().filter(folder -> folder.toFile().delete()).isPresent()) {
      linkToShared.toFile().delete();
    }
  }
}
