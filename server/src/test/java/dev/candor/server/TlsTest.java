package dev.candor.server;

import static dev.candor.server.StartTest.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends Running {
  private static final String PASSWORD = "password";

  @ParameterizedTest
  @CsvSource({"EC, 256", "RSA, 2048"})
  void clientsAndAgentsConnectWithPemFilesThatBelongTogether(String algorithm, int bits)
      throws Exception {
    KeyStore keys = selfSigned(algorithm, bits);
    Path certificate = pem("cert.pem", "CERTIFICATE", keys.getCertificate("server").getEncoded());
    Path key =
        pem("key.pem", "PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded());
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    Path stranger =
        pem("other.pem", "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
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
    HttpClient trusting = HttpClient.newBuilder().sslContext(trusting(keys)).build();
    Api secure = new Api(trusting, server.address(), server.adminToken());
    secure.submit("command: x");
    assertThat(ScriptedAgent.join(secure, "n1", "cpu=1").launch().id().job()).isEqualTo(1);
    trusting.shutdownNow();
  }

  private ServerOptions tls(Path certificate, Path key) {
    return new ServerOptions(data, "127.0.0.1", 0, null, certificate, key, false, null, null);
  }

  private KeyStore selfSigned(String algorithm, int bits) throws Exception {
    Path file = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                algorithm,
                "-keysize",
                Integer.toString(bits),
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(process.waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  private Path pem(String name, String label, byte[] content) throws IOException {
    return file(
        name,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content), label));
  }

  private static SSLContext trusting(KeyStore keys) throws Exception {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
