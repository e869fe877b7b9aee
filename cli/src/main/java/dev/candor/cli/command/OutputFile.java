package dev.candor.cli.command;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that a flag names for writing. */
public record OutputFile(String name, Path path) {

  /**
   * Refuses one that is also an input, or another output.
   *
   * @param others their names as typed; null for one that was not given
   */
  public static OutputFile of(
      Context context, String flag, String name, @Nullable String... others) {
    Path path = context.folder().resolve(name);
    try {
      for (String other : others) {
        if (other != null && !other.equals("-") && isSame(path, context.folder().resolve(other))) {
          throw new Failure(flag + " would overwrite " + other + "; name another file");
        }
      }
    } catch (IOException fault) {
      throw Failure.cannot("write", name, fault);
    }
    return new OutputFile(name, path);
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return (Files.exists(one) && Files.exists(other))
        ? Files.isSameFile(one, other)
        : one.normalize().equals(other.normalize());
  }

  public void write(String text) {
    try {
      // Unlike writeString, this gets past half a character in a name.
      Files.write(path, text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException fault) {
      throw Failure.cannot("write", name, fault);
    }
  }
}
