package dev.candor.faults.parsers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** What Jazzer calls, by these names. */
public final class Fuzzing {
  private static Parser parser;
  private static Path scratch;

  private Fuzzing() {}

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    parser = Parser.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    scratch = Files.createTempDirectory(Path.of("faults/target/fuzz"), "scratch");
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    parser.read(input, scratch);
  }
}
