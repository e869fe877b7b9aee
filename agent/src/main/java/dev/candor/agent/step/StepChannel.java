package dev.candor.agent.step;

import dev.candor.agent.process.Linux;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One step's own connection between the agent and the keeper. When it breaks, the step is hung up,
 * so none outlasts an agent. One thread may read while others write.
 */
public final class StepChannel implements AutoCloseable {
  /** In the keeper's folder. */
  public static final String SOCKET = "steps";

  private static final List<Frame.Kind> KINDS = List.of(Frame.Kind.values());
  private static final int HEADER_BYTES = 1 + Integer.BYTES;

  private final SocketChannel socket;
  private final Object writing = new Object();

  StepChannel(SocketChannel socket) {
    this.socket = socket;
  }

  public static StepChannel connect(Path keeperFolder) throws IOException {
    StepChannel channel = new StepChannel(SocketChannel.open(StandardProtocolFamily.UNIX));
    try {
      Linux.withShortPath(
          keeperFolder,
          path -> channel.socket.connect(UnixDomainSocketAddress.of(path.resolve(SOCKET))));
      return channel;
    } catch (IOException failure) {
      channel.close();
      throw failure;
    }
  }

  /**
   * Blocks while the other side is not reading. It drops what cannot be sent: the reader will find
   * the end.
   */
  public void send(Frame frame) {
    ByteBuffer bytes =
        ByteBuffer.allocate(HEADER_BYTES + frame.payload().length)
            .put((byte) KINDS.indexOf(frame.kind()))
            .putInt(frame.payload().length)
            .put(frame.payload())
            .flip();
    synchronized (writing) {
      try {
        while (bytes.hasRemaining()) {
          socket.write(bytes);
        }
      } catch (IOException _) {
        // The other side has gone.
      }
    }
  }

  /** Empty once the connection has ended. */
  public Optional<Frame> receive() {
    try {
      ByteBuffer header = read(HEADER_BYTES);
      return Optional.of(new Frame(KINDS.get(header.get()), read(header.getInt()).array()));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private ByteBuffer read(int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    while (bytes.hasRemaining()) {
      if (socket.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // The descriptor is free all the same.
    }
  }
}
