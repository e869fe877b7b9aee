package dev.candor.agent.disk;

import dev.candor.agent.process.Account;
import dev.candor.agent.process.Linux;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    Scratch scratch = locate(id, account != null);
    Files.createDirectories(scratch.folder(), PrivateFiles.FOLDER);
    if (account != null) {
      PrivateFiles.give(scratch.folder(), account);
    }
    return scratch;
  }

  /** Where {@link #create} makes it, for another account than the agent's or not. */
  public Scratch locate(AttemptId id, boolean other) throws IOException {
    return Scratch.holdingCheckpoint((other ? sharedOrNew() : own).resolve(id.toString()));
  }

  /**
   * For a task of the agent's own account, which can make the folder itself if it needs one. Few
   * do, and a folder on disk costs half as much as starting a process.
   */
  public Scratch reserve(AttemptId id) {
    return new Scratch(own.resolve(id.toString()), own.resolve(id + ".checkpoint"));
  }

  /** Those of the attempt's that are there. */
  public List<Path> folders(AttemptId id) {
    List<Path> folders = new ArrayList<>(List.of(own.resolve(id.toString())));
    shared().ifPresent(parent -> folders.add(parent.resolve(id.toString())));
    folders.removeIf(folder -> !Linux.exists(folder));
    return folders;
  }

  private List<Scratch> places(AttemptId id) {
    List<Scratch> places = new ArrayList<>(List.of(reserve(id)));
    folders(id).forEach(folder -> places.add(Scratch.holdingCheckpoint(folder)));
    return places;
  }

  /** When the attempt last touched its checkpoint file, in milliseconds since 1970. */
  public Optional<Long> checkpointAt(AttemptId id) {
    return places(id).stream().flatMap(place -> place.checkpointAt().stream()).findAny();
  }

  /** Leaves only a folder in which the task left files. */
  public void tidy(AttemptId id) {
    places(id).forEach(Scratch::tidy);
  }

  /** A cleaner of temporary files may remove the folder, and then anyone could take its name. */
  private Optional<Path> shared() {
    if (!Linux.exists(linkToShared)) {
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
