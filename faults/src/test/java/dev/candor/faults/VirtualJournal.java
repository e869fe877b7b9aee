package dev.candor.faults;

import dev.candor.agent.disk.Entries;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.JournalState;
import dev.candor.model.attempt.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A journal that outlasts its agent, and whose unsynced end a power cut may take. */
final class VirtualJournal implements Entries {
  private final List<Entry> lines = new ArrayList<>();
  private JournalState entries = new JournalState();
  private int synced;

  @Override
  public List<Entry> entries() {
    return entries.all();
  }

  @Override
  public Optional<Entry> find(AttemptId id) {
    return entries.find(id);
  }

  @Override
  public long write(Entry entry) {
    lines.add(entry);
    entries.note(entry);
    return lines.size();
  }

  void sync(long number) {
    synced = Math.max(synced, (int) number);
  }

  void cutPower(RandomGenerator dice) {
    List<Entry> kept = List.copyOf(lines.subList(0, dice.nextInt(synced, lines.size() + 1)));
    lines.clear();
    entries = new JournalState();
    kept.forEach(this::write);
    synced = lines.size();
  }
}
