package dev.candor.cli.command;

import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.function.Function;

/**
 * The text of a file that was named on the command line.
 *
 * @param name as it was typed, for messages
 */
public record InputFile(String name, String text) {

  /** Reads a job file or a configuration; "-" is stdin. */
  public static InputFile read(Context context, String file) {
    return read(context, file, Document.MAX_BYTES);
  }

  public static InputFile read(Context context, String file, int maxBytes) {
    boolean stdin = file.equals("-");
    String name = stdin ? "<stdin>" : file;
    try (InputStream input =
        stdin ? context.in() : Files.newInputStream(context.folder().resolve(file))) {
      return new InputFile(name, Document.read(input, maxBytes));
    } catch (IOException fault) {
      throw Failure.cannot("read", name, fault);
    } catch (InvalidInput fault) {
      throw Failure.in(name, fault);
    }
  }

  /** Hands the text to a reader, whose {@link InvalidInput} becomes "FILE:LINE: cause". */
  public <T> T as(Function<String, T> reader) {
    try {
      return reader.apply(text);
    } catch (InvalidInput fault) {
      throw Failure.in(name, fault);
    }
  }
}
