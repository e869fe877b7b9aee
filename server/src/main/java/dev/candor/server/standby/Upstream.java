package dev.candor.server.standby;

import dev.candor.server.loop.Unavailable;
import dev.candor.server.relay.SocketRelay;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The way to one leader. Closing it breaks off all that is under way there. */
final class Upstream {
  /** Marks a request as passed on, so that it is never passed on again, and names its sender. */
  static final String FORWARDED = "Candor-Forwarded-For";

  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);

  private final URI leader;
  private final HttpClient http;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Set<SocketRelay> relays = ConcurrentHashMap.newKeySet();

  Upstream(URI leader, @Nullable SSLContext trust) {
    this.leader = leader;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(CONNECT_TIMEOUT);
    this.http = (trust == null ? builder : builder.sslContext(trust)).build();
  }

  URI leader() {
    return leader;
  }

  HttpClient http() {
    return http;
  }

  /** Whoever asked may try again, but cannot know whether the leader has acted. */
  Unavailable noAnswer(Throwable failure) {
    return new Unavailable(
        "this standby got no answer from the leader at %s (%s); try again"
            .formatted(leader, closed.isDone() ? "it leads no longer" : words(failure)));
  }

  private static String words(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SSLException) {
        return "TLS failed; check this server's --ca-file and the leader's --advertise";
      }
      if (cause instanceof ConnectException) {
        return "no connection could be made";
      }
    }
    return "the connection broke or timed out";
  }

  void opened(SocketRelay relay) {
    relays.add(relay);
    relay.onEnd(() -> relays.remove(relay));
    if (closed.isDone()) {
      relay.abort();
    }
  }

  void close() {
    closed.complete(true);
    relays.forEach(SocketRelay::abort);
    http.shutdownNow();
  }
}
