package dev.candor.agent.disk;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.OutputStreamName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the attempts wrote. The keeper gives each that writes anything a folder of files named
 * {@code STREAM.OFFSET}, and deletes the oldest as it goes.
 */
public final class Outputs {
  private final Path folder;

  /**
   * Some of a stream.
   *
   * @param dropped how many bytes are missing between the offset that was asked for and these
   */
  @SuppressWarnings("ArrayRecordComponent") // Only handed on.
  public record Part(long dropped, byte[] bytes) {}

  public Outputs(Path data) throws IOException {
    folder = Files.createDirectories(data.resolve("output"), PrivateFiles.FOLDER);
  }

  public Path folder(AttemptId id) {
    return folder.resolve(id.toString());
  }

  /** Up to the limit, the present end, or the next gap. */
  public Part read(AttemptId id, OutputStreamName stream, long offset, int limit)
      throws IOException {
    var bytes = new ByteArrayOutputStream();
    long position = offset;
    for (long start : starts(id, stream)) {
      if (start > position && bytes.size() > 0) {
        break;
      }
      try (FileChannel file = FileChannel.open(folder(id).resolve(stream.code() + "." + start))) {
        position = Math.max(position, start);
        if (position - start < file.size()) {
          byte[] more =
              Channels.newInputStream(file.position(position - start))
                  .readNBytes(limit - bytes.size());
          bytes.write(more);
          position += more.length;
        }
      } catch (NoSuchFileException rotatedMeanwhile) {
        // The next file will show the gap.
      }
      if (bytes.size() == limit) {
        break;
      }
    }
    return new Part(position - bytes.size() - offset, bytes.toByteArray());
  }

  private List<Long> starts(AttemptId id, OutputStreamName stream) throws IOException {
    try (Stream<Path> files = Files.list(folder(id))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches(stream.code() + "\\.\\d{1,18}"))
          .map(name -> Long.valueOf(name.substring(name.indexOf('.') + 1)))
          .sorted()
          .toList();
    } catch (NoSuchFileException wroteNothing) {
      return List.of();
    }
  }
}
