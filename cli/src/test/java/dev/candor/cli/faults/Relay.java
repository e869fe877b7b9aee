package dev.candor.cli.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The network between a client and its server. While it is cut nothing passes, not even the news
 * that a connection has closed. What was sent meanwhile arrives late, as TCP would have it.
 */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final URI server;
  private volatile CompletableFuture<Boolean> whole = CompletableFuture.completedFuture(true);

  Relay(URI server) throws IOException {
    this.server = server;
    Thread.startVirtualThread(this::accept);
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  void cut() {
    whole = new CompletableFuture<>();
  }

  void mend() {
    whole.complete(true);
  }

  /** Breaks the connections that are open, and what is on its way in them is lost. */
  void reset() {
    sockets.forEach(this::hangUp);
  }

  private void accept() {
    try {
      while (true) {
        Socket near = listener.accept();
        sockets.add(near);
        whole.join();
        connect(near);
      }
    } catch (IOException _) {
      // The relay has been closed.
    }
  }

  private void connect(Socket near) {
    try {
      Socket far = new Socket(server.getHost(), server.getPort());
      sockets.add(far);
      near.setTcpNoDelay(true);
      far.setTcpNoDelay(true);
      Thread.startVirtualThread(() -> pass(near, far));
      Thread.startVirtualThread(() -> pass(far, near));
    } catch (IOException _) {
      hangUp(near); // The server is away.
    }
  }

  private void hangUp(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  private void pass(Socket from, Socket to) {
    byte[] buffer = new byte[8192];
    try {
      int length;
      do {
        length = read(from, buffer);
        whole.join();
        to.getOutputStream().write(buffer, 0, Math.max(length, 0));
      } while (length >= 0);
    } catch (IOException _) {
      // The other end has gone, which the opposite direction passes on.
    } finally {
      hangUp(to);
    }
  }

  private static int read(Socket from, byte[] buffer) {
    try {
      return from.getInputStream().read(buffer);
    } catch (IOException _) {
      return -1;
    }
  }

  @Override
  public void close() throws IOException {
    mend();
    listener.close();
    reset();
  }
}
