package dev.candor.client;

import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import javax.net.ssl.SSLPeerUnverifiedException;

/** No answer came, or it broke off. The request may or may not have taken effect. */
public final class UnreachableException extends ClientException {
  private static final long serialVersionUID = 1L;

  private final boolean untrusted;

  UnreachableException(URI server, IOException cause) {
    super(
        "cannot reach the server at " + server + " (" + describe(cause) + ")",
        cause,
        !isUntrusted(cause));
    untrusted = isUntrusted(cause);
  }

  /** Whether the server is there, but its certificate is not trusted or is for another name. */
  public boolean isUntrusted() {
    return untrusted;
  }

  private static boolean isUntrusted(IOException cause) {
    return cause.getCause() instanceof CertificateException
        || cause instanceof SSLPeerUnverifiedException;
  }

  private static String describe(IOException cause) {
    if (cause instanceof UnknownHostException) {
      return "unknown host";
    }
    return isUntrusted(cause)
        ? "its certificate is not trusted for that address"
        : Objects.requireNonNullElse(cause.getMessage(), "the connection broke");
  }
}
