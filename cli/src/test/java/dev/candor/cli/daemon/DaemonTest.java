package dev.candor.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Keepers;
import dev.candor.cli.Result;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code up}, {@code server} and {@code agent} as processes, and the ways not to reach them. */
class DaemonTest {
  @TempDir Path folder;

  @AfterEach
  void leaveNoKeeper() {
    Keepers.awaitGone(folder);
  }

  @Test
  void upServesHttpsAndItsFolderIsAllThatAClientNeeds() throws Exception {
    writeCertificate();
    Cli cli = new Cli(folder);
    try (CandorProcess up =
        CandorProcess.start(
            folder,
            "up",
            "--listen",
            "127.0.0.1:0",
            "--tls-cert",
            "cert.pem",
            "--tls-key",
            "key.pem",
            "--name",
            "here",
            "--resources",
            "cpu=3")) {
      up.awaitOutput("ready");
      assertThat(cli.run("nodes").err())
          .contains("certificate is not trusted", "--ca-file")
          .hasLineCount(1);
      assertThat(cli.out("nodes", "--ca-file", "cert.pem")).contains("here\tup\t-\t0\t0/3");
      assertThat(cli.out("login", "--ca-file", "cert.pem"))
          .matches("https://\\S+/login\\?code=\\w+\\n");
      assertThat(cli.with("CANDOR_CA_FILE", "cert.pem").out("run", "--", "echo", "hello"))
          .isEqualTo("hello\n");

      up.signal("TERM");
      Result result = up.awaitExit();
      assertThat(result.err()).doesNotContain("token login", "code=").contains("candor login");
      assertThat(result.out()).isEmpty();
      assertThat(result.err().lines()).allMatch(line -> line.matches("\\d{4}-\\S+ INFO  \\S.*"));
    }
    assertThat(cli.run("jobs").err())
        .startsWith("candor: no server is running from")
        .contains("candor up")
        .hasLineCount(1);
  }

  @Test
  void anAgentJoinsAServerByAddressAndToken() throws Exception {
    String token = "a-token-that-the-operator-chose";
    String address;
    Cli cli = new Cli(folder).with("CANDOR_TOKEN", token);
    try (CandorProcess server =
        CandorProcess.start(
            folder,
            Map.of("CANDOR_ADMIN_TOKEN", token),
            "server",
            "--data",
            "head",
            "--listen",
            "127.0.0.1:0",
            "--log-level",
            "warn")) {
      Path url = folder.resolve("head/server.url");
      CandorProcess.await(server::err, () -> url.toFile().length() > 0);
      address = Files.readString(url).strip();
      try (CandorProcess agent =
          CandorProcess.start(
              folder,
              Map.of("CANDOR_TOKEN", token),
              "agent",
              "--server",
              address,
              "--name",
              "n9",
              "--label",
              "kind=x",
              "--log-format",
              "json")) {
        assertThat(
                cli.run("run", "--server", address, "--node-selector", "kind=x", "--", "true")
                    .err())
            .contains("started on n9");
        assertThat(server.err()).isEmpty();
        assertThat(agent.err().lines().map(Json.MAPPER::readTree))
            .isNotEmpty()
            .allMatch(line -> line.path("level").asString().equals("info"));
      }
    }
    Result gone = cli.run("jobs", "--server", address);
    assertThat(gone.err())
        .startsWith("candor: cannot reach the server at " + address)
        .contains("candor up")
        .hasLineCount(1);
    assertThat(gone.code()).isEqualTo(1);
  }

  @Test
  void aTakenPortGetsOneSentence() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Result result = new Cli(folder).run("up", "--listen", "127.0.0.1:" + taken.getLocalPort());
      assertThat(result.err())
          .startsWith("candor: ")
          .contains(String.valueOf(taken.getLocalPort()), "--listen")
          .hasLineCount(1);
      assertThat(result.code()).isEqualTo(1);
    }
  }

  private void writeCertificate() throws Exception {
    Path file = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "it",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                "password",
                "-keystore",
                file.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "password".toCharArray());
    writePem("cert.pem", "CERTIFICATE", store.getCertificate("it").getEncoded());
    writePem("key.pem", "PRIVATE KEY", store.getKey("it", "password".toCharArray()).getEncoded());
  }

  private void writePem(String name, String kind, byte[] bytes) throws IOException {
    Files.writeString(
        folder.resolve(name),
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes), kind));
  }
}
