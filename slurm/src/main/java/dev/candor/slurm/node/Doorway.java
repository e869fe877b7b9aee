package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Where the helpers of one step dial in. Each connection opens with a secret that is good once. */
public final class Doorway implements AutoCloseable {
  private static final int SECRET_BYTES = 16;
  private static final Duration FOR_GREETING = Duration.ofSeconds(30);

  private final ServerSocket listener;
  private final String address;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, CompletableFuture<Socket>> expected = new ConcurrentHashMap<>();

  /** Other nodes reach the listener under this address. */
  public Doorway(ServerSocket listener, String address) {
    this.listener = listener;
    this.address = address;
    Thread.startVirtualThread(this::accept);
  }

  NodeHelper.Order order(NodePlan plan, List<CompletableFuture<Socket>> connections) {
    return new NodeHelper.Order(
        address, listener.getLocalPort(), connections.stream().map(this::expect).toList(), plan);
  }

  private String expect(CompletableFuture<Socket> connection) {
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    String secret = HexFormat.of().formatHex(bytes);
    expected.put(secret, connection);
    return secret;
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        Thread.startVirtualThread(() -> greet(socket));
      }
    } catch (IOException _) {
      // The step is over.
    }
  }

  private void greet(Socket socket) {
    try {
      CompletableFuture<Socket> connection = null;
      try {
        socket.setSoTimeout((int) FOR_GREETING.toMillis());
        String secret =
            new String(socket.getInputStream().readNBytes(2 * SECRET_BYTES), ISO_8859_1);
        socket.setSoTimeout(0);
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        connection = expected.remove(secret);
      } finally {
        if (connection == null || !connection.complete(socket)) {
          socket.close();
        }
      }
    } catch (IOException _) {
      // It was no helper of ours.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
