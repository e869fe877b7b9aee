package dev.candor.cli.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Whom to trust for https. */
public final class Trust {
  /** All the public authorities together take a quarter of a MiB. */
  private static final int LONGEST_FILE = 16 << 20;

  /** By the file's text, so that the commands of a warm JVM share their connections. */
  private static final Map<String, SSLContext> CONTEXTS = new ConcurrentHashMap<>();

  private Trust() {}

  /** The certificates in the file that a flag names, or else CANDOR_CA_FILE. */
  public static Optional<SSLContext> of(Context context, @Nullable Path flagged) {
    return file(context, flagged).map(file -> in(context, file));
  }

  static Optional<Path> file(Context context, @Nullable Path flagged) {
    return Optional.ofNullable(flagged).or(() -> context.variable("CANDOR_CA_FILE").map(Path::of));
  }

  public static SSLContext in(Context context, Path file) {
    try (InputStream input = Files.newInputStream(context.folder().resolve(file))) {
      byte[] pem = input.readNBytes(LONGEST_FILE);
      String text = new String(pem, ISO_8859_1);
      SSLContext known = CONTEXTS.get(text);
      if (known == null) {
        known = Tls.trusting(new ByteArrayInputStream(pem));
        CONTEXTS.put(text, known);
      }
      return known;
    } catch (IOException fault) {
      throw Failure.cannot("use", file, fault);
    }
  }
}
