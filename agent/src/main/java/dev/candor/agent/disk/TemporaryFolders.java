package dev.candor.agent.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The attempts' private temporary folders. A name is short, since programs put Unix sockets there.
 * It follows from the attempt's id, so that a later agent finds it, and from a secret, so that
 * nobody can take it first.
 */
public record TemporaryFolders(Path parent, String secret) {

  /** In the agent's own TMPDIR, if every account that it runs tasks under can get there. */
  public static TemporaryFolders of(@Nullable String tmpdir, String secret, Account agent)
      throws IOException {
    Path own = Path.of(Objects.requireNonNullElse(tmpdir, ""));
    boolean usable =
        own.isAbsolute() && Files.isDirectory(own) && (!agent.isRoot() || isOpen(own.toRealPath()));
    return new TemporaryFolders(usable ? own : Path.of("/tmp"), secret);
  }

  private static boolean isOpen(@Nullable Path folder) throws IOException {
    return folder == null
        || (Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_EXECUTE)
            && isOpen(folder.getParent()));
  }

  /** The account is null for the agent's own. */
  public Path create(AttemptId id, @Nullable Account account) throws IOException {
    Path folder = Files.createDirectory(folder(id), PrivateFiles.FOLDER);
    if (account != null) {
      PrivateFiles.give(folder, account);
    }
    return folder;
  }

  public void delete(AttemptId id) throws IOException {
    Path folder = folder(id);
    // Most are empty.
    if (!folder.toFile().delete()) {
      Trees.delete(folder);
    }
  }

  private Path folder(AttemptId id) {
    UUID digest = UUID.nameUUIDFromBytes((id + secret).getBytes(UTF_8));
    return parent.resolve("candor-" + HexFormat.of().toHexDigits(digest.getLeastSignificantBits()));
  }
}
