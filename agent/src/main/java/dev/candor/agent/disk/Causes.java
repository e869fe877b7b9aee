package dev.candor.agent.disk;

import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Words for a failure of the file system. */
public final class Causes {
  private Causes() {}

  /** The JDK gives the commonest failures a path and no cause. */
  public static String of(IOException failure) {
    String cause =
        switch (failure) {
          case AccessDeniedException _ -> ": permission denied";
          case NoSuchFileException _ -> ": no such file or folder";
          case FileAlreadyExistsException _ -> ": a file is in the way";
          default -> "";
        };
    return Words.printable(failure.getMessage() + cause);
  }
}
