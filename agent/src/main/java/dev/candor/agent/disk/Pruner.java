package dev.candor.agent.disk;

import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the output and scratch folders of old attempts, at start and then twice a day. */
public final class Pruner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pruner.class);
  private static final Duration KEPT = Duration.ofDays(7);
  private static final Duration EVERY = Duration.ofHours(12);

  private final Loop thread = new Loop("agent-pruner");
  private final Loop loop;
  private final Journal journal;
  private final Outputs outputs;
  private final ScratchSpace scratch;
  private volatile boolean closed;

  /** The last of this round, which gets one warning however many there are. */
  private @Nullable String failure;

  /** Reads the journal on the loop, and the disk on a thread of its own. */
  public Pruner(Loop loop, Journal journal, Outputs outputs, ScratchSpace scratch) {
    this.loop = loop;
    this.journal = journal;
    this.outputs = outputs;
    this.scratch = scratch;
    loop.post(this::begin);
  }

  private void begin() {
    Set<AttemptId> uncommitted =
        journal.entries().stream().map(Entry::id).collect(Collectors.toSet());
    thread.post(() -> prune(uncommitted));
    loop.after(EVERY.toMillis(), this::begin);
  }

  private void prune(Set<AttemptId> uncommitted) {
    failure = null;
    try {
      outputs.visitUntouchedSince(
          Instant.now().minus(KEPT),
          id -> {
            if (!uncommitted.contains(id)) {
              delete(id);
            }
            return !closed;
          });
    } catch (IOException | DirectoryIteratorException e) {
      failure = e.toString();
    }
    if (failure != null) {
      LOG.warn(
          "some files of old attempts cannot be deleted, and will be tried again: {}",
          Words.printable(failure));
    }
  }

  /** The output goes last, since it is how the rest is found. */
  private void delete(AttemptId id) {
    try {
      for (Scratch place : scratch.places(id)) {
        place.delete();
      }
      outputs.delete(id);
    } catch (IOException | DirectoryIteratorException e) {
      failure = "attempt " + id + ", " + e;
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.close();
  }
}
