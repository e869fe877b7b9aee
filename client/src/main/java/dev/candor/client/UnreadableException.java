package dev.candor.client;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** The answer is not what this client knows: the other side is no Candor server, or a newer one. */
public final class UnreadableException extends ClientException {
  private static final long serialVersionUID = 1L;

  UnreadableException(URI server, @Nullable Throwable cause) {
    super(
        "the answer from " + server + " is not that of a Candor server of this version",
        cause,
        false);
  }
}
