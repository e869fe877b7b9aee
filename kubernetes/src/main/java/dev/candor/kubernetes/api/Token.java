package dev.candor.kubernetes.api;

import java.io.IOException;
import java.time.Duration;

/**
 * A bearer token that is fetched anew each minute, since files and plugins give ones that expire.
 */
public final class Token {
  /** Where it comes from. */
  interface Source {
    String fetch() throws IOException;
  }

  private static final Duration KEPT = Duration.ofMinutes(1);

  private final Source source;
  private String value;
  private long fetchedAt = System.nanoTime();

  Token(String first, Source source) throws IOException {
    this.value = checked(first);
    this.source = source;
  }

  private static String checked(String text) throws IOException {
    if (!text.strip().matches("[!-~]*")) {
      throw new IOException("the token is not one word of ASCII");
    }
    return text.strip();
  }

  public synchronized String get() throws IOException {
    if (System.nanoTime() - fetchedAt > KEPT.toNanos()) {
      value = checked(source.fetch());
      fetchedAt = System.nanoTime();
    }
    return value;
  }
}
