package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Tally;
import java.util.List;
import java.util.stream.Stream;

/** A seat for each task of an ask. */
public record Placement(List<Member> members) {
  /** The seat of one task of the group at this index. */
  public record Member(int group, Seat seat) {}

  public Tally total() {
    Tally total = new Tally();
    members.forEach(member -> total.add(member.seat().charge(), 1));
    return total;
  }

  public Stream<Seat> seats() {
    return members.stream().map(Member::seat);
  }
}
