package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Tally;
import java.util.List;
import java.util.stream.Stream;

/** A seat for each task of an ask. */
public record Placement(List<Entry> entries) {
  /** The seat of one task of the group at this index. */
  public record Entry(int group, Seat seat) {}

  public Tally total() {
    Tally total = new Tally();
    entries.forEach(entry -> total.add(entry.seat().charge(), 1));
    return total;
  }

  public Stream<Seat> seats() {
    return entries.stream().map(Entry::seat);
  }
}
