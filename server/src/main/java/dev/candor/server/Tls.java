package dev.candor.server;

import dev.candor.store.database.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;

/** Reads a certificate and its key from PEM files. */
final class Tls {
  private Tls() {}

  static SSLContext context(Path certificateFile, Path keyFile) {
    Certificate[] chain = chain(certificateFile);
    PublicKey publicKey = chain[0].getPublicKey();
    try {
      PrivateKey key =
          Pem.key(read(keyFile), publicKey)
              .orElseThrow(
                  () ->
                      new StartFailure(
                          keyFile
                              + " holds no unencrypted key; convert it with: openssl pkey -in FILE"));
      checkPair(key, publicKey);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(Pem.identity(key, chain), null, null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
      throw new StartFailure(
          "cannot use the key in %s with %s (%s); give the certificate's own key"
              .formatted(keyFile, certificateFile, failure.getMessage()));
    }
  }

  /** A wrong key would otherwise show only as every client's failed handshake. */
  private static void checkPair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("they do not belong together");
    }
  }

  private static Certificate[] chain(Path file) {
    try {
      return Pem.certificates(read(file));
    } catch (CertificateException _) {
      throw new StartFailure(
          file + " is not a certificate; give a PEM file with only the certificate and its chain");
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException failure) {
      throw StartFailure.cannot("read", file, failure);
    }
  }
}
