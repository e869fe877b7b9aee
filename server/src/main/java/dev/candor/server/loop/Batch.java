package dev.candor.server.loop;

import dev.candor.model.event.Event;
import dev.candor.store.Write;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one turn of the loop decided.
 *
 * @param needsCommit if not, its effects wait only for earlier batches
 * @param effects orders to agents, and replies
 */
public record Batch(
    long at,
    List<Event> events,
    List<Write> writes,
    boolean needsCommit,
    List<Runnable> effects,
    List<Request<?>> requests) {
  /** The same, committed even if it changes nothing, and with one more effect before the rest. */
  public Batch proving(Runnable proof) {
    List<Runnable> all = Stream.concat(Stream.of(proof), effects.stream()).toList();
    return new Batch(at, events, writes, true, all, requests);
  }
}
