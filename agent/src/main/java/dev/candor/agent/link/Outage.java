package dev.candor.agent.link;

import dev.candor.model.text.Words;
import java.net.ConnectException;
import java.net.http.WebSocketHandshakeException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;

/** Why a server cannot be reached, in an operator's words. */
record Outage(String cause, String advice) {
  private static final String CHECK_ADDRESS =
      "start it with `candor server`, or give its address with --server";

  static Outage of(Throwable failure) {
    Throwable innermost = failure;
    boolean connecting = false;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SSLException) {
        return new Outage(
            "TLS failed: " + words(cause),
            "check that it serves https, with a certificate that this machine trusts");
      }
      if (cause instanceof UnresolvedAddressException) {
        return new Outage("no such host", CHECK_ADDRESS);
      }
      connecting |= cause instanceof ConnectException;
      innermost = cause;
    }
    String cause =
        status(failure)
            .map(status -> "it answered with HTTP status " + status)
            .orElse(
                connecting && innermost.getMessage() == null
                    ? "no connection could be made"
                    : words(innermost));
    return new Outage(cause, CHECK_ADDRESS);
  }

  /** With which the server turned the WebSocket down. */
  static Optional<Integer> status(Throwable failure) {
    return (failure instanceof CompletionException ? failure.getCause() : failure)
            instanceof WebSocketHandshakeException handshake
        ? Optional.of(handshake.getResponse().statusCode())
        : Optional.empty();
  }

  private static String words(Throwable failure) {
    return Words.printable(
        Objects.requireNonNullElse(failure.getMessage(), "the connection broke"));
  }
}
