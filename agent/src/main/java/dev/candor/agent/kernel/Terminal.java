package dev.candor.agent.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A pseudo-terminal.
 *
 * @param master our side
 * @param path the program's side
 */
public record Terminal(Descriptor master, String path) {
  private static final int O_RDWR_NOCTTY_NONBLOCK = 0x2 | 0x100 | 0x800;
  private static final long TCGETS = 0x5401;
  private static final long TCSETS = 0x5402;
  private static final long TIOCSWINSZ = 0x5414;

  /** With this among the input flags, erasing takes a whole character. */
  private static final int IUTF8 = 0x4000;

  private static final int ROOM = 128;

  public static Terminal open(int columns, int rows) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int master =
          Libc.OPEN.call(Libc.pointer(arena, "/dev/ptmx"), O_RDWR_NOCTTY_NONBLOCK | Libc.O_CLOEXEC);
      if (master < 0) {
        throw new IOException(Libc.describe(-master));
      }
      MemorySegment name = arena.allocate(ROOM);
      Libc.UNLOCKPT.call(master);
      Libc.PTSNAME_R.call(master, name.address(), ROOM);
      MemorySegment modes = arena.allocate(ROOM, Long.BYTES);
      Libc.IOCTL.call(master, TCGETS, modes.address());
      modes.set(JAVA_INT, 0, modes.get(JAVA_INT, 0) | IUTF8);
      Libc.IOCTL.call(master, TCSETS, modes.address());
      Terminal terminal = new Terminal(new Descriptor(master), name.getString(0));
      terminal.resize(columns, rows);
      return terminal;
    }
  }

  /** Programs open their terminal again by its name. */
  public void give(int uid) {
    try (Arena arena = Arena.ofConfined()) {
      Libc.CHOWN.call(Libc.pointer(arena, path), uid, -1);
    }
  }

  /** The kernel tells the program in the foreground. */
  public void resize(int columns, int rows) {
    try (Arena arena = Arena.ofConfined()) {
      Libc.IOCTL.call(
          master.number(),
          TIOCSWINSZ,
          arena
              .allocateFrom(JAVA_SHORT, (short) rows, (short) columns, (short) 0, (short) 0)
              .address());
    }
  }
}
