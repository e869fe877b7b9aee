package dev.candor.faults;

import dev.candor.server.time.Clocks;
import java.time.Instant;
import java.util.Optional;

/** A machine's clocks, and its place on the network. */
final class Host {
  private static final long FIRST_MOMENT = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  final String name;
  private final World world;
  private long bootedAt;
  private long error;
  private int boots;
  private long origin;
  private boolean moved;

  Host(World world, String name) {
    this.world = world;
    this.name = name;
    boot();
  }

  /** No two machines' steady clocks have the same origin. */
  void boot() {
    bootedAt = world.now() - world.anyMillis(1_000_000);
    boots++;
    origin = wallMillis() - sinceBoot();
  }

  long sinceBoot() {
    return world.now() - bootedAt;
  }

  long wallMillis() {
    return FIRST_MOMENT + world.now() + error;
  }

  /** The time in a node's records. */
  long nodeMillis() {
    return origin + sinceBoot();
  }

  Clocks clocks() {
    return new Clocks(
        this::wallMillis,
        this::sinceBoot,
        () -> Optional.of(new Clocks.Uptime(name + boots, sinceBoot())));
  }

  boolean wasMoved() {
    return moved;
  }

  void moveClock(long millis) {
    moved = true;
    world.note(name, "FAULT: its clock jumps by %d ms", millis);
    error += millis;
  }

  @Override
  public String toString() {
    return name;
  }
}
