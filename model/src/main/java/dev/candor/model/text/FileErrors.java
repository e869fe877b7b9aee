package dev.candor.model.text;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words for a failure of the file system. The JDK gives the commonest ones a path and no cause. */
public final class FileErrors {
  private FileErrors() {}

  /** For a sentence that names the file itself. */
  public static String cause(Exception failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "there is no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }

  /** With the file's path before it. */
  public static String describe(Exception failure) {
    return Words.printable(
        failure instanceof FileSystemException known && known.getFile() != null
            ? known.getFile() + ": " + cause(failure)
            : cause(failure));
  }
}
