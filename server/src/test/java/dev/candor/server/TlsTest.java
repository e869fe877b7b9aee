package dev.candor.server;

import static dev.candor.server.StartTest.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.testkit.SelfSigned;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends Running {

  @ParameterizedTest
  @CsvSource({"EC, 256", "RSA, 2048"})
  void clientsAndAgentsConnectWithPemFilesThatBelongTogether(String algorithm, int bits)
      throws Exception {
    SelfSigned own = SelfSigned.in(folder.resolve("own"), algorithm, bits);
    Path certificate = own.certificate();
    Path key = own.key();
    Path stranger = SelfSigned.in(folder.resolve("other"), algorithm, bits).key();
    server.close();

    assertThat(refusal(tls(certificate, null))).contains("give both");
    assertThat(refusal(tls(key, key))).contains("key.pem is not a certificate");
    assertThat(refusal(tls(certificate, certificate))).contains("openssl pkey");
    assertThat(refusal(tls(certificate, stranger))).contains("the certificate's own key");

    start(tls(certificate, key));
    assertThat(server.address()).hasScheme("https");
    assertThatThrownBy(() -> admin.get("/healthz"))
        .as("a client that does not trust it")
        .hasCauseInstanceOf(IOException.class);
    HttpClient trusting = HttpClient.newBuilder().sslContext(own.trust()).build();
    Api secure = new Api(trusting, server.address(), server.adminToken());
    secure.submit("command: x");
    assertThat(ScriptedAgent.join(secure, "n1", "cpu=1").launch().id().job()).isEqualTo(1);
    trusting.shutdownNow();
  }

  private ServerOptions tls(Path certificate, Path key) {
    return new ServerOptions(data, "127.0.0.1", 0, null, certificate, key, false, null, null);
  }
}
