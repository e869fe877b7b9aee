package dev.candor.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Trust in a server whose certificate no public authority has signed. */
public final class Tls {
  /** Connections are kept for reuse by factory, and a context makes a new one each time. */
  private static final Map<SSLContext, SSLSocketFactory> FACTORIES = new WeakHashMap<>();

  private Tls() {}

  static synchronized SSLSocketFactory factory(SSLContext context) {
    return FACTORIES.computeIfAbsent(context, SSLContext::getSocketFactory);
  }

  /**
   * Trusts the certificates in a PEM file, and no others.
   *
   * @throws IOException if the file cannot be read, or holds no certificate
   */
  public static SSLContext trusting(Path caFile) throws IOException {
    try (InputStream pem = Files.newInputStream(caFile)) {
      return trusting(pem);
    }
  }

  /** The same for the bytes of such a file. */
  public static SSLContext trusting(InputStream pem) throws IOException {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("authority-" + store.size(), certificate);
      }
      if (store.size() == 0) {
        throw new CertificateException("empty");
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException fault) {
      throw new IOException("it holds no certificate in PEM form", fault);
    }
  }
}
