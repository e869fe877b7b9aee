package dev.candor.server.relay;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Problem;
import dev.candor.model.text.Json;
import io.javalin.websocket.WsConfig;
import io.javalin.websocket.WsContext;
import java.net.URI;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Joins a client's WebSocket to one at another server. Each side is read only as fast as the other
 * takes it, and when either ends, so does the other.
 */
public final class SocketRelay {
  /** The attribute under which an upgrade leaves it. */
  public static final String ATTRIBUTE = "relay";

  private static final long SEND_TIMEOUT_SECONDS = 60;
  private static final long DIAL_TIMEOUT_SECONDS = 6;

  private final CompletableFuture<WebSocket> far = new CompletableFuture<>();
  private final CompletableFuture<Session> near = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** The other server did not take the connection. */
  public static final class NotTaken extends Exception {
    private static final long serialVersionUID = 1L;

    private NotTaken(Throwable cause) {
      super(cause);
    }

    /** Its own account of why, if it gave one. */
    public Optional<Problem> problem() {
      try {
        return requireNonNull(getCause()).getCause() instanceof WebSocketHandshakeException refusal
                && refusal.getResponse().body() instanceof String body
            ? Optional.ofNullable(Json.MAPPER.readValue(body, Problem.class))
                .filter(problem -> problem.detail() != null)
            : Optional.empty();
      } catch (JacksonException _) {
        return Optional.empty();
      }
    }
  }

  private SocketRelay() {}

  /**
   * The address is one of HTTP. Dial before the client's own upgrade, so that a refusal can be
   * passed on.
   */
  public static SocketRelay dial(WebSocket.Builder builder, URI address) throws NotTaken {
    SocketRelay relay = new SocketRelay();
    try {
      builder
          .buildAsync(
              URI.create(address.toString().replaceFirst("^http", "ws")), relay.new FromFar())
          .thenAccept(relay.far::complete)
          .get(DIAL_TIMEOUT_SECONDS, TimeUnit.SECONDS);
      return relay;
    } catch (ExecutionException | TimeoutException | RejectedExecutionException failure) {
      relay.abort();
      throw new NotTaken(failure);
    } catch (InterruptedException failure) {
      Thread.currentThread().interrupt();
      relay.abort();
      throw new NotTaken(failure);
    }
  }

  /**
   * Relays each connection whose upgrade has left a relay, and has the endpoint serve the others.
   */
  public static void configure(WsConfig socket, Endpoint endpoint) {
    socket.onConnect(
        context -> {
          endpoint.prepare(context);
          // If the client's upgrade never succeeds, the other server hangs up in time.
          of(context)
              .ifPresentOrElse(
                  relay -> relay.near.complete(context.session), () -> endpoint.opened(context));
        });
    socket.onMessage(
        context ->
            of(context)
                .ifPresentOrElse(
                    relay -> relay.send(far -> far.sendText(context.message(), true)),
                    () -> endpoint.text(context, context.message())));
    socket.onBinaryMessage(
        context ->
            of(context)
                .ifPresentOrElse(
                    relay -> relay.send(far -> far.sendBinary(context.data(), true)),
                    () -> endpoint.binary(context, context.data())));
    socket.onClose(
        context ->
            of(context)
                .ifPresentOrElse(
                    relay -> relay.nearClosed(context.reason()),
                    () -> endpoint.closed(context, context.reason())));
    socket.onError(
        context ->
            of(context).ifPresentOrElse(SocketRelay::abort, () -> endpoint.closed(context, null)));
  }

  private static Optional<SocketRelay> of(WsContext context) {
    return Optional.ofNullable(context.attribute(ATTRIBUTE));
  }

  private void send(Function<WebSocket, CompletableFuture<?>> sending) {
    try {
      sending.apply(far.get()).get(SEND_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      abort();
    } catch (ExecutionException _) {
      // What the other server said last may still be on its way, and its end follows that.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      abort();
    }
  }

  /** An agent's goodbye is such a reason. */
  private void nearClosed(@Nullable String reason) {
    var _ =
        far.thenCompose(
                socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, Objects.toString(reason, "")))
            .orTimeout(DIAL_TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .whenComplete((_, _) -> abort());
  }

  public void abort() {
    ended.complete(true);
    var _ = far.thenAccept(WebSocket::abort);
    var _ = near.thenAccept(Session::disconnect);
  }

  /** Asks so often, and breaks the connection once the answer is no. */
  public void keepWhile(BooleanSupplier allowed, Duration between) {
    Thread.ofVirtual()
        .name("candor-relay")
        .start(
            () -> {
              while (!ended
                  .copy()
                  .completeOnTimeout(false, between.toMillis(), TimeUnit.MILLISECONDS)
                  .join()) {
                if (!allowed.getAsBoolean()) {
                  abort();
                }
              }
            });
  }

  public void onEnd(Runnable step) {
    var _ = ended.thenRun(step);
  }

  private final class FromFar implements WebSocket.Listener {
    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      String text = part.toString();
      var _ = near.thenAccept(session -> session.sendPartialText(text, last, next(from)));
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      ByteBuffer copy = ByteBuffer.allocate(part.remaining()).put(part).flip();
      var _ = near.thenAccept(session -> session.sendPartialBinary(copy, last, next(from)));
      return null;
    }

    private Callback next(WebSocket from) {
      return Callback.from(() -> from.request(1), _ -> abort());
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      ended.complete(true);
      var _ = near.thenAccept(Session::close);
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      abort();
    }
  }
}
