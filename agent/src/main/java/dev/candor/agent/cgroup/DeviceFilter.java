package dev.candor.agent.cgroup;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.candor.agent.kernel.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.LongStream;

/** Denies devices to a cgroup of v2, which has no files for that, with a program for the kernel. */
final class DeviceFilter {
  private static final long SYS_BPF = System.getProperty("os.arch").equals("amd64") ? 321 : 280;
  private static final int PROG_LOAD = 5;
  private static final int PROG_ATTACH = 8;
  private static final int PROG_TYPE_CGROUP_DEVICE = 15;
  private static final int ATTACH_CGROUP_DEVICE = 6;

  /** A program further down can then only deny more. */
  private static final int ALLOW_MULTI = 2;

  private static final int CHARACTER_DEVICE = 2;

  private static final int LOAD_WORD = 0x61;
  private static final int AND = 0x57;
  private static final int SET = 0xb7;
  private static final int SKIP_UNLESS = 0x55;
  private static final int EXIT = 0x95;

  // Registers.
  private static final int ALLOWED = 0;
  private static final int REQUEST = 1;
  private static final int TYPE = 2;
  private static final int MAJOR = 3;
  private static final int MINOR = 4;

  private DeviceFilter() {}

  /** It holds until the cgroup is removed, whatever becomes of this process. */
  static void attach(Path cgroup, Collection<DeviceNumber> denied) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long[] code = program(denied);
      MemorySegment load = arena.allocate(JAVA_LONG, 3);
      load.set(JAVA_INT, 0, PROG_TYPE_CGROUP_DEVICE);
      load.set(JAVA_INT, 4, code.length);
      load.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_LONG, code).address());
      load.set(JAVA_LONG, 16, Libc.pointer(arena, "Apache-2.0"));
      int program = check(cgroup, bpf(PROG_LOAD, load));
      try {
        int folder =
            check(cgroup, Libc.OPEN.call(Libc.pointer(arena, cgroup.toString()), Libc.O_CLOEXEC));
        int result =
            bpf(
                PROG_ATTACH,
                arena.allocateFrom(JAVA_INT, folder, program, ATTACH_CGROUP_DEVICE, ALLOW_MULTI));
        Libc.CLOSE.call(folder);
        check(cgroup, result);
      } finally {
        Libc.CLOSE.call(program);
      }
    }
  }

  private static long[] program(Collection<DeviceNumber> denied) {
    LongStream.Builder code =
        LongStream.builder()
            .add(instruction(LOAD_WORD, TYPE, REQUEST, 0, 0))
            .add(instruction(LOAD_WORD, MAJOR, REQUEST, 4, 0))
            .add(instruction(LOAD_WORD, MINOR, REQUEST, 8, 0))
            // The upper half is the kind of access.
            .add(instruction(AND, TYPE, 0, 0, 0xffff))
            .add(instruction(SET, ALLOWED, 0, 0, 1))
            .add(instruction(SKIP_UNLESS, TYPE, 0, 3L * denied.size(), CHARACTER_DEVICE));
    for (DeviceNumber device : denied) {
      code.add(instruction(SKIP_UNLESS, MAJOR, 0, 2, device.major()))
          .add(instruction(SKIP_UNLESS, MINOR, 0, 1, device.minor()))
          .add(instruction(SET, ALLOWED, 0, 0, 0));
    }
    return code.add(instruction(EXIT, 0, 0, 0, 0)).build().toArray();
  }

  private static long instruction(int operation, int to, int from, long offset, long value) {
    return operation | (to << 8) | (from << 12) | (offset << 16) | (value << 32);
  }

  private static int bpf(int command, MemorySegment attributes) {
    return Libc.SYSCALL.call(SYS_BPF, command, attributes.address(), attributes.byteSize());
  }

  private static int check(Path cgroup, int result) throws IOException {
    if (result < 0) {
      throw new FileSystemException(cgroup.toString(), null, Libc.describe(-result));
    }
    return result;
  }
}
