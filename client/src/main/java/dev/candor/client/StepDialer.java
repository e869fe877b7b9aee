package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Opens the WebSockets of steps at one server. It is made only when one is wanted, since it is slow
 * to start.
 */
final class StepDialer {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);

  private final URI server;
  private final Supplier<String> token;
  private final HttpClient http;

  StepDialer(URI server, Supplier<String> token, @Nullable SSLContext tls) {
    this.server = server;
    this.token = token;
    HttpClient.Builder builder = HttpClient.newBuilder();
    http = (tls == null ? builder : builder.sslContext(tls)).build();
  }

  Step dial(Route route) {
    URI address =
        URI.create(
            server.toString().replaceFirst("^http", "ws").replaceFirst("/+$", "") + route.text());
    try {
      return Step.connect(
          server,
          http.newWebSocketBuilder()
              .header("Authorization", "Bearer " + token.get())
              .connectTimeout(CONNECT_TIMEOUT),
          address);
    } catch (ExecutionException wrapper) {
      throw switch (wrapper.getCause()) {
        case WebSocketHandshakeException refusal -> refused(refusal.getResponse());
        case ConnectException _ ->
            new UnreachableException(server, new ConnectException("Connection refused"));
        case IOException fault -> new UnreachableException(server, fault);
        case null, default -> new UnreadableException(server, wrapper);
      };
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new UnreachableException(server, new InterruptedIOException("interrupted"));
    }
  }

  private ClientException refused(HttpResponse<?> answer) {
    return new RefusedException(
        Endpoint.problem(
            server, answer.statusCode(), "", String.valueOf(answer.body()).getBytes(UTF_8)),
        answer.headers().firstValueAsLong("Retry-After").orElse(1));
  }
}
