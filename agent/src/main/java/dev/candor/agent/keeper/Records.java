package dev.candor.agent.keeper;

import dev.candor.agent.disk.PrivateFiles;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The last word on each attempt that the agent has not let go of, as a file of messages. A write
 * outlasts a kill of the keeper at once, and a power cut within about a second.
 */
final class Records implements Closeable {
  private static final int SPARE_LINES = 10_000;

  private static final Pattern ID = Pattern.compile("\\d{1,18}(\\.\\d{1,9}){2}-[0-9a-z]{1,12}");

  private final Path file;
  private final Map<String, KeeperMessage> records = new LinkedHashMap<>();
  private volatile FileOutputStream tail;
  private volatile boolean unsynced;

  /** Whether memory holds what the file lacks. */
  private boolean behind;

  private int lines;

  Records(Path file) throws IOException {
    this.file = file;
    tail = new FileOutputStream(file.toFile(), true);
    List<String> old =
        new String(Files.readAllBytes(file), StandardCharsets.UTF_8).lines().toList();
    old.forEach(
        line ->
            KeeperMessage.parse(line)
                .filter(record -> ID.matcher(record.text("id")).matches())
                .ifPresent(this::recall));
    lines = old.size();
  }

  private void recall(KeeperMessage record) {
    String id = record.text("id");
    if (isSound(record)) {
      remember(record);
    } else if (!knows(id)) {
      // To forget it would say that its task never began, and have it run again.
      remember(Ending.of(id, 0, Cause.lost("the node's record of the task is damaged")).message());
    }
  }

  private static boolean isSound(KeeperMessage record) {
    try {
      switch (record.kind()) {
        case RUNNING -> Leftovers.check(record);
        case ENDED -> Ending.of(record);
        case FORGET -> {}
        case START, STOP, LEASE, SIGNAL, LIMIT, READY -> {
          return false;
        }
      }
      return true;
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      return false;
    }
  }

  List<KeeperMessage> all() {
    return List.copyOf(records.values());
  }

  boolean knows(String id) {
    return records.containsKey(id);
  }

  /** If the disk fails, the record is still remembered, and {@link #catchUp} writes it later. */
  Optional<IOException> write(KeeperMessage record) {
    remember(record);
    try {
      // The line break goes first, so that a torn line cannot spoil the next.
      tail.write(("\n" + record.line()).getBytes(StandardCharsets.UTF_8));
      unsynced = true;
    } catch (IOException e) {
      behind = true;
      return Optional.of(e);
    }
    if (++lines > SPARE_LINES + 2 * records.size()) {
      rewrite();
    }
    return Optional.empty();
  }

  private void remember(KeeperMessage record) {
    if (record.kind() == KeeperMessage.Kind.FORGET) {
      records.remove(record.text("id"));
    } else {
      records.put(record.text("id"), record);
    }
  }

  /** Returns whether the file now holds every record. */
  boolean catchUp() {
    if (behind) {
      rewrite();
    }
    return !behind || records.isEmpty();
  }

  private void rewrite() {
    lines = records.size();
    try {
      PrivateFiles.replace(
          file,
          records.values().stream().map(KeeperMessage::line).collect(Collectors.joining("\n")));
      FileOutputStream old = tail;
      tail = new FileOutputStream(file.toFile(), true);
      behind = false;
      old.close();
    } catch (IOException e) {
      behind = true;
    }
  }

  @Override
  public void close() throws IOException {
    tail.close();
  }

  /** For any thread. */
  void sync() {
    if (unsynced) {
      unsynced = false;
      try {
        tail.getFD().sync();
      } catch (IOException replacedOrFailing) {
        unsynced = true;
      }
    }
  }
}
