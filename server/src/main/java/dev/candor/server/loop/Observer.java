package dev.candor.server.loop;

import dev.candor.model.event.Event;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.util.List;

/**
 * Follows what is committed, before any reply tells of it. Calls never overlap, and only a load may
 * block.
 */
public interface Observer {
  /** All that was known is replaced, at start and after a failure. */
  void loaded(Loaded loaded, long now);

  void committed(List<Event> events, List<Write> writes);

  /** The server has dropped its memory, and may not be the one that loads next. */
  default void dropped(long now) {}
}
