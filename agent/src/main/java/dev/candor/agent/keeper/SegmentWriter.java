package dev.candor.agent.keeper;

import dev.candor.agent.disk.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stream to files named {@code STREAM.OFFSET}, and deletes the oldest to stay within a
 * limit. What the disk refuses is dropped, and shows as a gap before the next file.
 */
final class SegmentWriter {
  private static final int SEGMENTS = 4;

  private final Path folder;
  private final String stream;
  private final long segmentBytes;
  private final Deque<Long> starts = new ArrayDeque<>();
  private @Nullable FileChannel segment;
  private long offset;

  /** The end of what is on disk. */
  private long written;

  SegmentWriter(Path folder, String stream, long limit) {
    this.folder = folder;
    this.stream = stream;
    this.segmentBytes = Math.max(1, limit / SEGMENTS);
  }

  void write(ByteBuffer bytes) {
    int end = bytes.limit();
    long offsetAtEnd = offset + bytes.remaining();
    try {
      while (offset < offsetAtEnd) {
        FileChannel file = segment == null || room() == 0 ? open() : segment;
        offset +=
            file.write(
                bytes.limit(bytes.position() + (int) Math.min(room(), end - bytes.position())));
        written = offset;
      }
    } catch (IOException full) {
      closeSegment();
      offset = offsetAtEnd;
    }
  }

  private long room() {
    return starts.getLast() + segmentBytes - offset;
  }

  private FileChannel open() throws IOException {
    closeSegment();
    if (!starts.isEmpty() && starts.getLast() >= written) {
      Files.deleteIfExists(file(starts.removeLast()));
    }
    while (!starts.isEmpty() && starts.getFirst() < offset - (SEGMENTS - 1) * segmentBytes) {
      Files.deleteIfExists(file(starts.removeFirst()));
    }
    Files.createDirectories(folder, PrivateFiles.FOLDER);
    FileChannel opened =
        FileChannel.open(
            file(offset),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            PrivateFiles.FILE);
    starts.add(offset);
    segment = opened;
    return opened;
  }

  private Path file(long start) {
    return folder.resolve(stream + "." + start);
  }

  void close() {
    try {
      if (written < offset) {
        open();
      }
    } catch (IOException full) {
      // Not even an empty file can tell of the gap at the end.
    }
    closeSegment();
  }

  private void closeSegment() {
    try {
      if (segment != null) {
        segment.close();
      }
    } catch (IOException e) {
      // The descriptor is free all the same.
    }
    segment = null;
  }
}
