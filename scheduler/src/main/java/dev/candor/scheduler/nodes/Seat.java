package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import java.util.List;

/** The place of one task: the node, what it is charged there, and its GPUs. */
public record Seat(KnownNode node, Amounts charge, List<Integer> devices) {
  public Room take(Room room) {
    return room.with(charge, devices, 1);
  }

  public Room give(Room room) {
    return room.with(charge, devices, -1);
  }

  public boolean fits(Room room) {
    return room.fits(charge, devices);
  }
}
