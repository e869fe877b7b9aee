package dev.candor.cli.connect;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Whom to trust for https. */
public final class Trust {
  private Trust() {}

  /** The certificates in the file that a flag names, or else CANDOR_CA_FILE. */
  public static Optional<SSLContext> of(Context context, @Nullable Path flagged) {
    return file(context, flagged).map(file -> in(context, file));
  }

  static Optional<Path> file(Context context, @Nullable Path flagged) {
    return Optional.ofNullable(flagged).or(() -> context.variable("CANDOR_CA_FILE").map(Path::of));
  }

  public static SSLContext in(Context context, Path file) {
    try {
      return Tls.trusting(context.folder().resolve(file));
    } catch (IOException fault) {
      throw Failure.cannot("use", file, fault);
    }
  }
}
