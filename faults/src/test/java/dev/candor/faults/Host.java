package dev.candor.faults;

import java.time.Instant;

/** A machine's clocks, and its place on the network. */
final class Host {
  private static final long FIRST_MOMENT = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  final String name;
  private final World world;
  private long bootedAt;
  private long error;

  Host(World world, String name) {
    this.world = world;
    this.name = name;
    boot();
  }

  /** No two machines' steady clocks have the same origin. */
  void boot() {
    bootedAt = world.now() - world.anyMillis(1_000_000);
  }

  long sinceBoot() {
    return world.now() - bootedAt;
  }

  long wallMillis() {
    return FIRST_MOMENT + world.now() + error;
  }

  void moveClock(long millis) {
    world.note(name, "FAULT: its clock jumps by %d ms", millis);
    error += millis;
  }

  @Override
  public String toString() {
    return name;
  }
}
