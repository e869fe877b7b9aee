package dev.candor.kubernetes.logs;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server's copy of one log: a folder of parts, each named by its offset. Old parts are dropped.
 */
final class LogFile {
  /**
   * A line from which the copying can go on.
   *
   * @param stamp its time, as the kubelet writes that
   * @param offset where it begins in the copy
   */
  record Mark(String stamp, long offset) {}

  /** Some bytes, and where they begin. */
  @SuppressWarnings("ArrayRecordComponent") // Only handed on.
  record Stretch(long start, byte[] bytes) {}

  private static final long PART = 8 << 20;
  private static final long LONGEST = 256 << 20;
  private static final int MOST_UNWRITTEN = 64 << 10;
  private static final String MARK = "mark";

  private final Path folder;

  /** Their lengths by their offsets. */
  private final NavigableMap<Long, Long> parts = new TreeMap<>();

  private @Nullable Mark mark;

  /** A kubelet sends a line at a time, and a write for each would fall behind it. */
  private ByteArrayOutputStream unwritten = new ByteArrayOutputStream();

  private Instant changedAt = Instant.now();

  LogFile(Path folder) {
    this.folder = folder;
  }

  /** Takes up what an earlier server has left. */
  static LogFile load(Path folder) throws IOException {
    LogFile log = new LogFile(folder);
    log.changedAt = Files.getLastModifiedTime(folder).toInstant();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.matches("\\d{1,18}")) {
          log.parts.put(Long.valueOf(name), Files.size(file));
        } else if (name.equals(MARK)) {
          String[] words = Files.readString(file).split(" ", 2);
          log.mark =
              words.length == 2 && words[1].matches("\\d{1,18}")
                  ? new Mark(words[0], Long.parseLong(words[1]))
                  : null;
        }
      }
    }
    return log;
  }

  synchronized long length() {
    return written() + unwritten.size();
  }

  private long written() {
    return parts.isEmpty() ? 0 : parts.lastKey() + parts.lastEntry().getValue();
  }

  /** What it takes of the disk. */
  synchronized long size() {
    return parts.isEmpty() ? 0 : written() - parts.firstKey();
  }

  synchronized @Nullable Mark mark() {
    return mark;
  }

  synchronized Instant changedAt() {
    return changedAt;
  }

  /** Returns whether it has begun a new part. */
  synchronized boolean append(byte[] bytes, @Nullable Mark next) throws IOException {
    unwritten.writeBytes(bytes);
    mark = next == null ? mark : next;
    // With a first mark on disk, a server that starts after a crash can tell what it has missed.
    return (parts.isEmpty() || unwritten.size() >= MOST_UNWRITTEN) && flush();
  }

  /** Likewise. */
  synchronized boolean flush() throws IOException {
    if (unwritten.size() == 0) {
      return false;
    }
    byte[] bytes = unwritten.toByteArray();
    long end = written();
    boolean begins = parts.isEmpty() || parts.lastEntry().getValue() >= PART;
    long start = begins ? end : parts.lastKey();
    Files.createDirectories(folder);
    // A channel would refuse a thread that has been told to stop.
    try (RandomAccessFile file = new RandomAccessFile(part(start).toFile(), "rw")) {
      file.seek(end - start);
      file.write(bytes);
    }
    parts.put(start, end - start + bytes.length);
    changedAt = Instant.now();
    unwritten = new ByteArrayOutputStream();
    if (mark != null) {
      Files.move(
          Files.writeString(folder.resolve(MARK + ".new"), mark.stamp() + " " + mark.offset()),
          folder.resolve(MARK),
          StandardCopyOption.ATOMIC_MOVE);
    }
    if (size() > LONGEST + PART) {
      dropOldest();
    }
    return begins;
  }

  /** Returns false if only the part that is being written is left. */
  synchronized boolean dropOldest() throws IOException {
    if (parts.size() < 2) {
      return false;
    }
    Files.deleteIfExists(part(parts.pollFirstEntry().getKey()));
    return true;
  }

  /** From the offset on, or else from the oldest byte that is kept. */
  synchronized Stretch read(long offset, int limit) throws IOException {
    flush();
    long start = Math.max(offset, length() - size());
    ByteBuffer bytes = ByteBuffer.allocate(Math.clamp(length() - start, 0, limit));
    while (bytes.hasRemaining()) {
      long at = start + bytes.position();
      long first = requireNonNull(parts.floorKey(at));
      try (FileChannel file = FileChannel.open(part(first))) {
        if (file.read(bytes, at - first) < 0) {
          throw new EOFException("a part of the server's copy is cut short");
        }
      }
    }
    return new Stretch(start, bytes.array());
  }

  synchronized void delete() throws IOException {
    parts.clear();
    unwritten.reset();
    mark = null;
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  private Path part(long start) {
    return folder.resolve(Long.toString(start));
  }
}
