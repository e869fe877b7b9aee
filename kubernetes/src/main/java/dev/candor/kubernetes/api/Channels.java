package dev.candor.kubernetes.api;

import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A WebSocket to a kubelet, by way of the API server. The first byte of each message is the number
 * of a channel. Nothing is read before it is asked for, so a slow reader holds up the sender.
 */
public final class Channels implements AutoCloseable {
  /** Some bytes of one channel. */
  @SuppressWarnings("ArrayRecordComponent") // Its reader takes the array over.
  public record Piece(int channel, byte[] bytes) {
    /** The other side has closed in good order. */
    public static final int CLOSED = -1;

    /** The connection is lost. */
    public static final int BROKEN = -2;

    public boolean isLast() {
      return channel < 0;
    }
  }

  private static final int LONGEST_MESSAGE = 300;

  /** The JDK's code for a connection that ended with no closing message. */
  private static final int ABNORMAL = 1006;

  private final BlockingQueue<Piece> pieces = new LinkedBlockingQueue<>();
  private final WebSocket socket;

  Channels(WebSocket.Builder builder, URI address) throws IOException, InterruptedException {
    try {
      socket = builder.buildAsync(address, new Reader()).get();
    } catch (ExecutionException failure) {
      throw new IOException(
          describe(Objects.requireNonNullElse(failure.getCause(), failure)), failure);
    }
  }

  private static String describe(Throwable failure) {
    if (!(failure instanceof WebSocketHandshakeException refusal)) {
      return failure instanceof Exception other ? Api.describe(other) : failure.toString();
    }
    String said = "HTTP status " + refusal.getResponse().statusCode();
    try {
      said =
          KubeJson.MAPPER
              .readTree(String.valueOf(refusal.getResponse().body()))
              .path("message")
              .asString(said);
    } catch (JacksonException _) {
      // A proxy's own page says no more than its status.
    }
    return excerpt(said);
  }

  /** What the other side said, made short and safe for a message. */
  public static String excerpt(String said) {
    return Words.printable(Words.clip(said, LONGEST_MESSAGE, "..."));
  }

  /** Null if none comes in time. It then shows proxies on the way that the connection is in use. */
  public @Nullable Piece receive(Duration patience) throws InterruptedException {
    Piece piece = pieces.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
    if (piece == null) {
      var _ = socket.sendPing(ByteBuffer.allocate(0));
    } else {
      socket.request(1);
    }
    return piece;
  }

  /** Returns once it has left, or false if it never will. One thread at a time may call this. */
  public boolean send(int channel, byte[] bytes) throws InterruptedException {
    try {
      socket
          .sendBinary(
              ByteBuffer.allocate(1 + bytes.length).put((byte) channel).put(bytes).flip(), true)
          .get();
      return true;
    } catch (ExecutionException _) {
      return false;
    }
  }

  @Override
  public void close() {
    socket.abort();
  }

  private final class Reader implements WebSocket.Listener {
    private int channel = -1;

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      if (channel < 0 && part.hasRemaining()) {
        channel = Byte.toUnsignedInt(part.get());
      }
      if (part.hasRemaining()) {
        byte[] bytes = new byte[part.remaining()];
        part.get(bytes);
        pieces.add(new Piece(channel, bytes));
      } else {
        from.request(1);
      }
      channel = last ? -1 : channel;
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
      pieces.add(new Piece(code == ABNORMAL ? Piece.BROKEN : Piece.CLOSED, new byte[0]));
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
      pieces.add(new Piece(Piece.BROKEN, new byte[0]));
    }
  }
}
