package dev.candor.agent.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/**
 * The small files of /proc and of cgroups. Each attempt touches over a dozen, and a channel of
 * {@link java.nio.file.Files} costs several times what the kernel does for one.
 */
public final class KernelFiles {
  private static final int O_RDONLY = 0;
  private static final int O_WRONLY = 1;
  private static final ThreadLocal<MemorySegment> PAGE =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(4_096));

  private KernelFiles() {}

  public static String read(String file) throws IOException {
    return new String(bytes(file), StandardCharsets.UTF_8);
  }

  public static byte[] bytes(String file) throws IOException {
    int descriptor = open(file, O_RDONLY);
    try {
      MemorySegment page = PAGE.get();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      int count;
      do {
        count = check(file, Libc.READ.call(descriptor, page.address(), page.byteSize()));
        bytes.writeBytes(page.asSlice(0, count).toArray(JAVA_BYTE));
      } while (count > 0);
      return bytes.toByteArray();
    } finally {
      Libc.CLOSE.call(descriptor);
    }
  }

  /** Writes a word of ASCII to a file that is there. */
  public static void write(String file, String word) throws IOException {
    int descriptor = open(file, O_WRONLY);
    try {
      MemorySegment page = PAGE.get();
      page.setString(0, word);
      check(file, Libc.WRITE.call(descriptor, page.address(), word.length()));
    } finally {
      Libc.CLOSE.call(descriptor);
    }
  }

  private static int open(String file, int flags) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      return check(file, Libc.OPEN.call(Libc.pointer(arena, file), flags | Libc.O_CLOEXEC));
    }
  }

  private static int check(String file, int result) throws IOException {
    if (result == -Libc.ENOENT) {
      throw new NoSuchFileException(file);
    }
    if (result < 0) {
      throw new FileSystemException(file, null, Libc.describe(-result));
    }
    return result;
  }
}
