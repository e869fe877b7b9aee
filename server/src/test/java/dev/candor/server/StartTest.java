package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.Problem;
import dev.candor.model.api.TokenView;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.junit.jupiter.api.Test;

class StartTest extends Running {
  @Test
  void theDataFolderIsPrivateAndTellsClientsWhereToGo() throws IOException {
    assertThat(data.resolve("server.url")).hasContent(server.address().toString());
    assertThat(data.resolve("admin.token")).hasContent(server.adminToken());
    try (Stream<Path> files = Files.walk(data)) {
      assertThat(files)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("------"));
    }
    server.close();
    assertThat(data.resolve("server.url")).doesNotExist();
  }

  @Test
  void itsPortIsFreeAsSoonAsItHasClosed() throws IOException {
    ServerOptions options = options(null);
    for (int round = 0; round < 100; round++) {
      Listener listener = Listener.bind(options);
      org.eclipse.jetty.server.Server jetty = new org.eclipse.jetty.server.Server();
      ServerSocketChannel channel =
          (ServerSocketChannel) listener.connector(jetty, new HttpConfiguration()).getTransport();
      Thread acceptor = Thread.startVirtualThread(new FutureTask<>(channel::accept));
      while (acceptor.getState() != Thread.State.WAITING) {
        Thread.onSpinWait();
      }
      listener.close();
      int port = listener.address().getPort();
      try (ServerSocket again = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        assertThat(again.getLocalPort()).isEqualTo(port);
      }
    }
  }

  @Test
  void theAdminTokenLastsUntilItIsReplaced() throws IOException {
    String first = server.adminToken();
    restart();
    assertThat(server.adminToken()).isEqualTo(first);

    server.close();
    start(new ServerOptions(data, "127.0.0.1", 0, null, null, null, false, "given", null));
    assertThat(admin.with("given").get("/v1/tokens").items(TokenView.class)).hasSize(1);
    admin.with(first).get("/v1/jobs").problem(401);

    Files.delete(data.resolve("admin.token"));
    restart();
    assertThat(admin.get("/v1/jobs").status()).isEqualTo(200);
    admin.with("given").get("/v1/jobs").problem(401);
  }

  @Test
  void eachObstacleGetsOneSentenceAndHarmsNoRunningServer() throws IOException {
    Path other = folder.resolve("other");
    int taken = server.address().getPort();

    assertThat(refusal(options(null))).contains("another server is using", "--data");
    assertThat(
            refusal(
                new ServerOptions(other, "127.0.0.1", taken, null, null, null, false, null, null)))
        .contains(":" + taken, "--listen");
    assertThat(refusal(new ServerOptions(other, "0.0.0.0", 0, null, null, null, false, null, null)))
        .contains("without TLS", "--insecure");
    assertThat(
            refusal(
                new ServerOptions(
                    other, "127.0.0.1", 0, null, null, null, false, "two words", null)))
        .contains("CANDOR_ADMIN_TOKEN");
    assertThat(
            refusal(
                new ServerOptions(
                    file("plain", ""), "127.0.0.1", 0, null, null, null, false, null, null)))
        .contains("a file is in the way");
    assertThat(refusal(options(folder.resolve("none.yaml")))).contains("none.yaml", "no such file");
    Files.writeString(other.resolve("candor.db"), "not a database ".repeat(100));
    assertThat(
            refusal(new ServerOptions(other, "127.0.0.1", 0, null, null, null, false, null, null)))
        .contains("cannot use the store", "not a database");

    assertThat(data.resolve("server.url")).exists();
    assertThat(admin.get("/healthz").status()).isEqualTo(200);
  }

  @Test
  void aConfigurationMeetsTheSameChecksAtStartAsLater() throws IOException {
    Path good = file("good.yaml", "queues: {lab: {}} # ours\n");
    Path tooMuch =
        file("much.yaml", "queues:\n  a: {guarantee: {cpu: 70%}}\n  b: {guarantee: {cpu: 50%}}\n");
    Path withoutLab = file("less.yaml", "queues: {ops: {}}");
    server.close();
    start(options(good));
    admin.submit("{command: x, queue: lab}");
    ConfigView applied = admin.get("/v1/config").as(ConfigView.class);
    assertThat(applied.version()).isEqualTo(1);
    assertThat(admin.configure(Files.readString(good))).isEqualTo(applied);

    Problem overbooked = admin.send("PUT", "/v1/config", Files.readString(tooMuch)).problem(400);
    Problem inUse = admin.send("PUT", "/v1/config", Files.readString(withoutLab)).problem(409);
    server.close();
    assertThat(refusal(options(tooMuch))).isEqualTo(tooMuch + ":3: " + overbooked.detail());
    assertThat(refusal(options(withoutLab))).isEqualTo(withoutLab + ": " + inUse.detail());

    start(options(null));
    assertThat(admin.get("/v1/config").as(ConfigView.class)).isEqualTo(applied);
    assertThat(admin.configure("queues: {lab: {}, ops: {}}").version()).isEqualTo(2);
  }

  static String refusal(ServerOptions options) {
    String message =
        org.assertj.core.api.Assertions.catchThrowableOfType(
                StartFailure.class, () -> Server.start(options).close())
            .getMessage();
    assertThat(message).hasLineCount(1).doesNotContain("Exception");
    return message;
  }
}
