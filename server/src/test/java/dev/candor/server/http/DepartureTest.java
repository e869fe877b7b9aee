package dev.candor.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.server.Running;
import io.javalin.Javalin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DepartureTest {
  @Test
  void aClientHasLeftOnlyOnceItHasClosedItsSocket() throws IOException {
    CompletableFuture<Boolean> atFirst = new CompletableFuture<>();
    CompletableFuture<Boolean> atLast = new CompletableFuture<>();
    Javalin server =
        Javalin.create(
                config ->
                    config.routes.get(
                        "/",
                        request -> {
                          atFirst.complete(ClientDisconnect.hasHappened(request));
                          Running.eventually(() -> ClientDisconnect.hasHappened(request));
                          atLast.complete(true);
                        }))
            .start("127.0.0.1", 0);
    try {
      try (Socket client = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
        client
            .getOutputStream()
            .write("GET / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(StandardCharsets.UTF_8));
        assertThat(atFirst).succeedsWithin(Running.PATIENCE).isEqualTo(false);
      }
      assertThat(atLast).succeedsWithin(Running.PATIENCE);
    } finally {
      server.stop();
    }
  }
}
