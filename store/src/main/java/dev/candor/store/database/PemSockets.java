package dev.candor.store.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.postgresql.PGProperty;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/**
 * TLS to PostgreSQL with a client's key in any form that psql takes. The driver makes one by name.
 */
public final class PemSockets extends WrappedFactory {
  public PemSockets(Properties settings)
      throws GeneralSecurityException, IOException, PSQLException {
    Certificate[] chain = Pem.certificates(read(settings, PGProperty.SSL_CERT));
    PrivateKey key =
        Pem.key(read(settings, PGProperty.SSL_KEY), chain[0].getPublicKey())
            .orElseThrow(() -> new KeyException("sslkey holds no unencrypted key"));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(Pem.identity(key, chain), trust(settings), null);
    factory = context.getSocketFactory();
  }

  private static TrustManager[] trust(Properties settings)
      throws GeneralSecurityException, IOException, PSQLException {
    if (!SslMode.of(settings).verifyCertificate()) {
      return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
    }
    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    for (Certificate root : Pem.certificates(read(settings, PGProperty.SSL_ROOT_CERT))) {
      roots.setCertificateEntry("root" + roots.size(), root);
    }
    TrustManagerFactory managers =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(roots);
    return managers.getTrustManagers();
  }

  private static byte[] read(Properties settings, PGProperty file) throws IOException {
    String path = file.getOrDefault(settings);
    if (path == null) {
      throw new IOException("the database's URL needs " + file.getName() + " too");
    }
    return Files.readAllBytes(Path.of(path));
  }
}
