package dev.candor.agent.link;

import dev.candor.agent.loop.EventLoop;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** A wire that is a WebSocket, with JSON on it, and the streams of steps as they are. */
final class Socket implements Wire {
  private static final Logger LOG = LoggerFactory.getLogger(Socket.class);

  private final EventLoop loop;
  private final Listener listener;
  private final CompletableFuture<Boolean> inputEnded = new CompletableFuture<>();
  private @Nullable WebSocket socket;
  private boolean sending;
  private boolean closed;
  private boolean warned;

  Socket(EventLoop loop, Listener listener) {
    this.loop = loop;
    this.listener = listener;
  }

  void open(WebSocket.Builder builder, URI address) {
    var _ =
        builder
            .buildAsync(address, new Receiver())
            .whenComplete(
                (_, failure) -> {
                  if (failure != null) {
                    post(() -> listener.failed(failure));
                  }
                });
  }

  private void opened(WebSocket opened) {
    socket = opened;
    if (closed) {
      opened.abort();
    } else {
      listener.opened();
    }
  }

  @Override
  public void flush() {
    WebSocket open = socket;
    if (open == null || sending || closed) {
      return;
    }
    Optional<AgentMessage> message = listener.next();
    if (message.isPresent()) {
      sending = true;
      ByteBuffer binary = message.get() instanceof StepTraffic traffic ? traffic.encode() : null;
      var _ =
          (binary == null
                  ? open.sendText(text(message.get()), true)
                  : open.sendBinary(binary, true))
              .whenComplete((_, failure) -> post(() -> sent(failure)));
    }
  }

  /** A WebSocket refuses half a character, as in a text that was cut short. This makes it "?". */
  private static String text(AgentMessage message) {
    byte[] bytes = Json.MAPPER.writeValueAsString(message).getBytes(StandardCharsets.UTF_8);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private void sent(@Nullable Throwable failure) {
    sending = false;
    if (failure == null) {
      flush();
    } else {
      listener.failed(failure);
    }
  }

  private void received(String text) {
    ServerMessage message;
    try {
      message = Json.MAPPER.readValue(text, ServerMessage.class);
    } catch (JacksonException e) {
      if (!warned) {
        LOG.warn("ignoring messages that this agent cannot read; is the server much newer?");
      }
      warned = true;
      return;
    }
    listener.received(message);
  }

  private void post(Runnable step) {
    loop.post(
        () -> {
          if (!closed) {
            step.run();
          }
        });
  }

  @Override
  public void abort() {
    closed = true;
    if (socket != null) {
      socket.abort();
    }
  }

  @Override
  public CompletableFuture<?> sayGoodbye() {
    closed = true;
    return socket == null
        ? CompletableFuture.completedFuture(true)
        : socket
            .sendClose(WebSocket.NORMAL_CLOSURE, AgentMessage.GOODBYE)
            .thenCompose(_ -> inputEnded);
  }

  private final class Receiver implements WebSocket.Listener {
    private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();
    private StringBuilder parts = new StringBuilder();

    @Override
    public void onOpen(WebSocket opened) {
      loop.post(() -> opened(opened));
      opened.request(Long.MAX_VALUE);
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      parts.append(part);
      if (last) {
        String text = parts.toString();
        parts = new StringBuilder();
        post(() -> received(text));
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      byte[] bytes = new byte[part.remaining()];
      part.get(bytes);
      pieces.writeBytes(bytes);
      if (last) {
        StepTraffic traffic = StepTraffic.decode(ByteBuffer.wrap(pieces.toByteArray()));
        pieces.reset();
        post(() -> listener.received(traffic));
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      onError(from, new IOException(reason.isEmpty() ? "the connection was closed" : reason));
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      inputEnded.complete(true);
      post(() -> listener.failed(failure));
    }
  }
}
