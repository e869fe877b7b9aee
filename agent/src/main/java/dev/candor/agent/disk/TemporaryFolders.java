package dev.candor.agent.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attempts' private temporary folders. A name is short, since programs put Unix sockets there.
 * It follows from the attempt's id, so that a later agent finds it, and from a secret, so that
 * nobody can take it first.
 *
 * <p>Making and removing one took a quarter of an agent's time in a stream of short tasks. So one
 * that was left as it was found is kept for a moment, under another name, for the same job's next.
 */
public final class TemporaryFolders implements AutoCloseable {
  private static final int SPARES = 32;
  private static final Executor IN_A_MOMENT =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);
  private static final long NO_JOB = -1;

  private final Path parent;
  private final String secret;
  private final Path[] spares = new Path[SPARES];

  /** Whose each spare is. */
  private final long[] jobs = new long[SPARES];

  private boolean sweepIsDue;

  private TemporaryFolders(Path parent, String secret) {
    this.parent = parent;
    this.secret = secret;
    Arrays.setAll(spares, spare -> folder("spare " + spare));
    close(); // A killed agent may have left some.
  }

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

  /** The account is the task's, and is given the folder unless it is the agent's own. */
  public Path create(AttemptId id, Account account, boolean own) throws IOException {
    Path folder = folder(id.toString());
    if (takeSpare(id.job(), account.uid(), folder)) {
      return folder;
    }
    Files.createDirectory(folder, PrivateFiles.FOLDER);
    if (!own) {
      PrivateFiles.give(folder, account);
    }
    return folder;
  }

  public void delete(AttemptId id) throws IOException {
    Path folder = folder(id.toString());
    if (!(isAsNew(folder) && keepSpare(id.job(), folder)) && !folder.toFile().delete()) {
      Trees.delete(folder);
    }
  }

  private static boolean isAsNew(Path folder) throws IOException {
    String[] entries = folder.toFile().list();
    return entries != null
        && entries.length == 0
        && Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS)
            .equals(PrivateFiles.FOLDER.value());
  }

  private synchronized boolean keepSpare(long job, Path folder) {
    int spare = find(NO_JOB);
    if (spare < 0 || !folder.toFile().renameTo(spares[spare].toFile())) {
      return false;
    }
    jobs[spare] = job;
    if (!sweepIsDue) {
      sweepIsDue = true;
      IN_A_MOMENT.execute(this::close);
    }
    return true;
  }

  private synchronized boolean takeSpare(long job, int uid, Path folder) throws IOException {
    int spare = find(job);
    if (spare < 0) {
      return false;
    }
    jobs[spare] = NO_JOB;
    // A job's account can change, when it loses an admin's rights.
    File kept = spares[spare].toFile();
    return kept.exists()
        && Files.getAttribute(spares[spare], "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(uid)
        && kept.renameTo(folder.toFile());
  }

  private int find(long job) {
    return IntStream.range(0, SPARES).filter(spare -> jobs[spare] == job).findFirst().orElse(-1);
  }

  /** Removes the spares. */
  @Override
  public synchronized void close() {
    sweepIsDue = false;
    Arrays.fill(jobs, NO_JOB);
    Stream.of(spares).forEach(spare -> spare.toFile().delete());
  }

  public Path folder(AttemptId id) {
    return folder(id.toString());
  }

  private Path folder(String name) {
    UUID digest = UUID.nameUUIDFromBytes((name + secret).getBytes(UTF_8));
    return parent.resolve("candor-" + HexFormat.of().toHexDigits(digest.getLeastSignificantBits()));
  }
}
