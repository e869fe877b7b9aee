package dev.candor.agent.disk;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.Json;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/**
 * The attempts that the node has any trace of, as a file of JSON lines. A write outlasts a kill of
 * the agent at once, and a power cut after the next {@link #sync}. One thread writes; any may sync.
 */
public final class Journal implements Entries, AutoCloseable {
  private static final int SPARE_LINES = 10_000;

  private final Path file;
  private final JournalState entries = new JournalState();
  private final AtomicLong written = new AtomicLong();
  private FileOutputStream tail;
  private long synced;
  private int lines;

  public Journal(Path data) throws IOException {
    file = data.resolve("journal");
    if (Files.notExists(file)) {
      PrivateFiles.replace(file, "");
    }
    try (var reader =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
      reader.lines().flatMap(Journal::parse).forEach(this::remember);
    }
    tail = new FileOutputStream(file.toFile(), true);
  }

  /** A power cut or a full disk can tear a line. Nothing was done on the strength of that one. */
  private static Stream<Entry> parse(String line) {
    try {
      return line.isEmpty() ? Stream.empty() : Stream.of(Json.MAPPER.readValue(line, Entry.class));
    } catch (JacksonException torn) {
      return Stream.empty();
    }
  }

  @Override
  public List<Entry> entries() {
    return entries.all();
  }

  @Override
  public Optional<Entry> find(AttemptId id) {
    return entries.find(id);
  }

  @Override
  public long write(Entry entry) throws IOException {
    remember(entry);
    tail.write(line(entry).getBytes(StandardCharsets.UTF_8));
    if (lines > SPARE_LINES + 2 * entries.size()) {
      compact();
    }
    return written.incrementAndGet();
  }

  /** Makes the entries up to this number durable. One call does the work for all written so far. */
  public synchronized void sync(long number) throws IOException {
    if (synced < number) {
      long last = written.get();
      tail.getFD().sync();
      synced = last;
    }
  }

  private void remember(Entry entry) {
    lines++;
    entries.note(entry);
  }

  private synchronized void compact() throws IOException {
    FileOutputStream old = tail;
    tail = rewrite();
    old.close();
  }

  private FileOutputStream rewrite() throws IOException {
    lines = entries.size();
    PrivateFiles.replace(
        file, entries.all().stream().map(Journal::line).collect(Collectors.joining()));
    return new FileOutputStream(file.toFile(), true);
  }

  /** The line break goes first, so that a torn line cannot spoil the next. */
  private static String line(Entry entry) {
    return "\n" + Json.MAPPER.writeValueAsString(entry);
  }

  @Override
  public synchronized void close() throws IOException {
    try (FileOutputStream last = tail) {
      last.getFD().sync();
    }
  }
}
