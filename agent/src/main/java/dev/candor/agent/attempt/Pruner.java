package dev.candor.agent.attempt;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.disk.Trees;
import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the output and scratch folders of the oldest committed attempts, and then forgets them.
 * It decides on the loop, and deletes on a thread of its own.
 */
public final class Pruner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pruner.class);
  private static final Duration EVERY = Duration.ofHours(1);

  private final Loop thread = new Loop("agent-pruner");
  private final Loop loop;
  private final Journal journal;
  private final Outputs outputs;
  private final ScratchSpace scratch;
  private final Bounds bounds;

  // Apart, so that a flood of silent tasks pushes out nobody's output.
  private final Deque<Entry.Committed> withFiles = new ArrayDeque<>();
  private final Deque<Entry.Committed> silent = new ArrayDeque<>();
  private long bytes;
  private volatile boolean warned;
  private volatile boolean closed;

  /** How much is kept: of attempts that left files, and of those that left none. */
  public record Bounds(Duration age, long bytes, int withFiles, int silent) {
    public static Bounds of(long bytes) {
      return new Bounds(Duration.ofDays(7), bytes, 20_000, 10_000);
    }
  }

  public Pruner(Loop loop, Journal journal, Outputs outputs, ScratchSpace scratch, Bounds bounds) {
    this.loop = loop;
    this.journal = journal;
    this.outputs = outputs;
    this.scratch = scratch;
    this.bounds = bounds;
    for (Entry entry : journal.entries()) {
      if (entry instanceof Entry.Committed committed) {
        add(committed);
      }
    }
    loop.post(this::patrol);
  }

  public void keep(Entry.Committed attempt) {
    add(attempt);
    prune();
  }

  private void add(Entry.Committed attempt) {
    (attempt.bytes() > 0 ? withFiles : silent).add(attempt);
    bytes += weight(attempt);
  }

  /** One huge scratch folder must not take everything else with it. */
  private long weight(Entry.Committed attempt) {
    return Math.min(attempt.bytes(), bounds.bytes() / 2);
  }

  private void patrol() {
    warned = false;
    prune();
    loop.after(EVERY.toMillis(), this::patrol);
  }

  private void prune() {
    while (silent.size() > bounds.silent() || isStale(silent)) {
      forget(silent.remove().id());
    }
    while (withFiles.size() > bounds.withFiles() || bytes > bounds.bytes() || isStale(withFiles)) {
      Entry.Committed oldest = withFiles.remove();
      bytes -= weight(oldest);
      thread.post(() -> delete(oldest.id()));
    }
  }

  private boolean isStale(Deque<Entry.Committed> attempts) {
    // The wall clock may have been wrong when the node's time took it up, or may be so now.
    long now = Math.min(loop.millis(), loop.wallMillis());
    return !attempts.isEmpty() && attempts.getFirst().at() < now - bounds.age().toMillis();
  }

  private void delete(AttemptId id) {
    if (closed) {
      return;
    }
    try {
      Trees.delete(outputs.folder(id));
      for (Path folder : scratch.folders(id)) {
        Trees.delete(folder);
      }
      loop.post(() -> forget(id));
    } catch (IOException e) {
      if (!warned) {
        LOG.warn(
            "cannot delete the files of attempt {} ({}); the agent's next start will try again",
            id,
            FileErrors.describe(e));
      }
      warned = true;
    }
  }

  private void forget(AttemptId id) {
    try {
      journal.write(new Entry.Forgotten(id));
    } catch (IOException full) {
      // The next start finds nothing to delete, and forgets it then.
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.close();
  }
}
