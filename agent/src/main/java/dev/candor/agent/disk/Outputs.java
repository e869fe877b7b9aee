package dev.candor.agent.disk;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the attempts wrote. An attempt's stdout file is also the lasting mark that its id is used
 * up, and from the commit on that file's time says how long to keep the rest.
 */
public final class Outputs {
  private static final String STDOUT_SUFFIX = "." + OutputStreamName.STDOUT.code();

  private final Path folder;

  public Outputs(Path data) throws IOException {
    folder = Files.createDirectories(data.resolve("output"), PrivateFiles.FOLDER);
  }

  public Path file(AttemptId id, OutputStreamName stream) {
    return folder.resolve(id + "." + stream.code());
  }

  /** Makes both files, or returns false if the id is used up. */
  public boolean create(AttemptId id) throws IOException {
    try {
      Files.createFile(file(id, OutputStreamName.STDOUT), PrivateFiles.FILE);
      Files.createFile(file(id, OutputStreamName.STDERR), PrivateFiles.FILE);
      return true;
    } catch (FileAlreadyExistsException used) {
      return false;
    }
  }

  /** A task can open /dev/stdout and /dev/stderr only if the files behind them are its own. */
  public void give(AttemptId id, Account account) throws IOException {
    for (OutputStreamName stream : OutputStreamName.values()) {
      PrivateFiles.give(file(id, stream), account);
    }
  }

  /** Uses the id up, if a launch has not, and starts the time for which the files are kept. */
  public void retire(AttemptId id) throws IOException {
    Path stdout = file(id, OutputStreamName.STDOUT);
    try {
      Files.setLastModifiedTime(stdout, FileTime.from(Instant.now()));
    } catch (NoSuchFileException neverLaunched) {
      Files.createFile(stdout, PrivateFiles.FILE);
    }
  }

  /** Empty at the present end, and where there is no file. */
  public byte[] read(AttemptId id, OutputStreamName stream, long offset, int limit)
      throws IOException {
    try (FileChannel channel = FileChannel.open(file(id, stream))) {
      return offset >= channel.size()
          ? new byte[0]
          : Channels.newInputStream(channel.position(offset)).readNBytes(limit);
    } catch (NoSuchFileException notLaunched) {
      return new byte[0];
    }
  }

  /** Visits the attempts whose stdout has not changed since then, until the visitor says false. */
  void visitUntouchedSince(Instant moment, Predicate<AttemptId> visitor) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + STDOUT_SUFFIX)) {
      for (Path file : files) {
        if (Files.getLastModifiedTime(file).toInstant().isBefore(moment)
            && !idOf(file.getFileName().toString()).allMatch(visitor)) {
          return;
        }
      }
    }
  }

  private static Stream<AttemptId> idOf(String name) {
    try {
      return Stream.of(AttemptId.parse(name.substring(0, name.length() - STDOUT_SUFFIX.length())));
    } catch (IllegalArgumentException notOurs) {
      return Stream.empty();
    }
  }

  void delete(AttemptId id) throws IOException {
    Files.deleteIfExists(file(id, OutputStreamName.STDERR));
    Files.deleteIfExists(file(id, OutputStreamName.STDOUT));
  }
}
