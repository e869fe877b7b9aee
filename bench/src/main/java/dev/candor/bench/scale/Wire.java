package dev.candor.bench.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * The client's end of a WebSocket, on a blocking socket. Ten thousand of the JDK's would take more
 * of the machine than the server that they are to measure.
 */
final class Wire implements AutoCloseable {
  private static final int FINAL = 0x80;
  private static final int MASKED = 0x80;
  private static final int TEXT = 1;
  private static final int PATIENCE_MILLIS = 15_000;
  private static final int CLOSE = 8;
  private static final int TWO_BYTE_LENGTH = 126;
  private static final int EIGHT_BYTE_LENGTH = 127;

  private final Socket socket;
  private final DataInputStream in;

  Wire(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1_024));
  }

  void upgrade(URI server, String token) throws IOException {
    String request =
        """
        GET %s HTTP/1.1\r
        Host: %s\r
        Authorization: Bearer %s\r
        Connection: Upgrade\r
        Upgrade: websocket\r
        Sec-WebSocket-Version: 13\r
        Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
        \r
        """
            .formatted(AgentMessage.PATH, server.getAuthority(), token);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    // A server that is stopping may accept a connection, and never answer.
    socket.setSoTimeout(PATIENCE_MILLIS);
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      head.append((char) in.readUnsignedByte());
    }
    if (!head.toString().startsWith("HTTP/1.1 101")) {
      throw new IOException("the upgrade was refused: " + head);
    }
  }

  /** One frame, under a mask of zeros, which leaves it as it is. */
  synchronized void send(AgentMessage message) throws IOException {
    byte[] text = Json.MAPPER.writeValueAsBytes(message);
    ByteBuffer frame = ByteBuffer.allocate(text.length + 14).put((byte) (FINAL | TEXT));
    if (text.length < TWO_BYTE_LENGTH) {
      frame.put((byte) (MASKED | text.length));
    } else if (text.length <= Character.MAX_VALUE) {
      frame.put((byte) (MASKED | TWO_BYTE_LENGTH)).putChar((char) text.length);
    } else {
      frame.put((byte) (MASKED | EIGHT_BYTE_LENGTH)).putLong(text.length);
    }
    frame.putInt(0).put(text);
    socket.getOutputStream().write(frame.array(), 0, frame.position());
  }

  /** Empty if no message has begun within this time. */
  Optional<ServerMessage> receive(long millis) throws IOException {
    socket.setSoTimeout(Math.clamp(millis, 1, Integer.MAX_VALUE));
    int first;
    try {
      first = in.readUnsignedByte();
    } catch (SocketTimeoutException _) {
      return Optional.empty();
    }
    socket.setSoTimeout(0);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (; ; first = in.readUnsignedByte()) {
      if ((first & ~FINAL) >= CLOSE) {
        throw new EOFException("the server closed the connection");
      }
      text.writeBytes(in.readNBytes(length()));
      if ((first & FINAL) != 0) {
        return Optional.of(Json.MAPPER.readValue(text.toByteArray(), ServerMessage.class));
      }
    }
  }

  private int length() throws IOException {
    int brief = in.readUnsignedByte();
    return switch (brief) {
      case TWO_BYTE_LENGTH -> in.readUnsignedShort();
      case EIGHT_BYTE_LENGTH -> Math.toIntExact(in.readLong());
      default -> brief;
    };
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
