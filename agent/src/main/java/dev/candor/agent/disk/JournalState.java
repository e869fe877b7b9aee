package dev.candor.agent.disk;

import dev.candor.model.attempt.AttemptId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a journal's lines come to: the last entry of each attempt that is not forgotten. */
public final class JournalState {
  private final Map<AttemptId, Entry> entries = new LinkedHashMap<>();

  public void note(Entry entry) {
    entries.remove(entry.id());
    if (!(entry instanceof Entry.Forgotten)) {
      entries.put(entry.id(), entry);
    }
  }

  /** In the order of their last change. */
  public List<Entry> all() {
    return List.copyOf(entries.values());
  }

  public Optional<Entry> find(AttemptId id) {
    return Optional.ofNullable(entries.get(id));
  }

  int size() {
    return entries.size();
  }
}
