package dev.candor.agent.disk;

import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The last word on each attempt that the node has any trace of. It outlasts the agent. */
public interface Entries {
  /** In the order of their last change. */
  List<Entry> entries();

  Optional<Entry> find(AttemptId id);

  /** Returns the entry's number. If the disk fails, the entry is still remembered. */
  long write(Entry entry) throws IOException;
}
