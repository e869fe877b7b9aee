package dev.candor.cli.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.OnOneCluster;
import dev.candor.model.text.Json;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ForwardTest extends OnOneCluster {
  /** It notes its port, and answers each connection with all that it was sent. */
  private static final String ECHO =
      """
      import socket, threading
      def echo(peer):
          with peer:
              while piece := peer.recv(65536):
                  peer.sendall(piece)
      door = socket.create_server(("127.0.0.1", 0))
      print(door.getsockname()[1], flush=True)
      while True:
          threading.Thread(target=echo, args=(door.accept()[0],)).start()
      """;

  ForwardTest() {
    super("{}");
  }

  private static int port(CandorProcess forward, int line) {
    CandorProcess.await(
        forward::err, () -> forward.out().chars().filter(c -> c == '\n').count() > line);
    return Json.MAPPER.readTree(forward.out().lines().toList().get(line)).get("local_port").asInt();
  }

  private static byte[] exchange(int port, byte[] bytes) throws Exception {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      FutureTask<byte[]> answer = new FutureTask<>(socket.getInputStream()::readAllBytes);
      Thread.ofVirtual().start(answer);
      socket.getOutputStream().write(bytes);
      socket.shutdownOutput();
      return answer.get();
    }
  }

  @Test
  void itCarriesBytesBothWaysToTheTasksOwnPortsUntilTheJobEnds() throws Exception {
    Needs.that(Files.isExecutable(Path.of("/usr/bin/python3")), "the package python3");
    String job = cluster.submit("--", "/usr/bin/python3", "-c", ECHO);
    CandorProcess.await(() -> "its port", () -> cli.run("logs", job).out().endsWith("\n"));
    String own = cli.out("logs", job).strip();
    int others = cluster.address().getPort();
    byte[] bytes = new byte[8 << 20];
    new Random(1).nextBytes(bytes);

    try (CandorProcess forward =
        CandorProcess.start(folder, "forward", "--json", job, "0:" + own, "0:1", "0:" + others)) {
      assertThat(exchange(port(forward, 0), bytes)).isEqualTo(bytes);
      assertThatThrownBy(() -> exchange(port(forward, 1), bytes))
          .isInstanceOfAny(IOException.class, ExecutionException.class);
      assertThatThrownBy(() -> exchange(port(forward, 2), bytes))
          .isInstanceOfAny(IOException.class, ExecutionException.class);
      assertThat(exchange(port(forward, 0), new byte[] {7})).containsExactly(7);
      cli.out("cancel", job);

      assertThat(forward.awaitExit().err().lines())
          .satisfiesExactly(
              line -> assertThat(line).contains("listens on port 1"),
              line -> assertThat(line).contains("port " + others),
              line -> assertThat(line).contains("has ended (cancelled)"));
    }
  }
}
