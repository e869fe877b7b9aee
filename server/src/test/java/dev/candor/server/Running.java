package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A test with a real server in a folder of its own. */
public abstract class Running {
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  @RegisterExtension final Logs logs = new Logs();
  final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  @TempDir Path folder;
  Path data;
  Server server;
  protected Api admin;

  @BeforeEach
  void startInEmptyFolder() {
    data = folder.resolve("data");
    start(options(null));
  }

  @AfterEach
  void stop() {
    server.close();
    http.shutdownNow();
  }

  ServerOptions options(Path config) {
    return new ServerOptions(data, "127.0.0.1", 0, config, null, null, false, null, null);
  }

  void start(ServerOptions options) {
    server = Server.start(options);
    admin = new Api(http, server.address(), server.adminToken());
  }

  void restart() {
    server.close();
    start(options(null));
  }

  Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  public static void eventually(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}
