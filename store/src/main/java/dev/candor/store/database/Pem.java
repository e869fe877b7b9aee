package dev.candor.store.database;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** Certificates and private keys, in the text that openssl writes. */
public final class Pem {
  private static final Pattern KEY =
      Pattern.compile(
          "-----BEGIN (?<kind>RSA |EC |)PRIVATE KEY-----(?<body>[A-Za-z0-9+/=\\s]+)-----END");

  // Tags of DER, and its mark for a length that follows in so many bytes.
  private static final int OCTET_STRING = 0x04;
  private static final int SEQUENCE = 0x30;
  private static final int LONG_FORM = 0x80;

  private Pem() {}

  public static Certificate[] certificates(byte[] file) throws CertificateException {
    Certificate[] all =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(file))
            .toArray(Certificate[]::new);
    if (all.length == 0) {
      throw new CertificateException("the file holds no certificate");
    }
    return all;
  }

  /** The unencrypted key of a certificate, as PKCS #8, PKCS #1 or SEC 1. Empty if there is none. */
  public static Optional<PrivateKey> key(byte[] file, PublicKey certified)
      throws GeneralSecurityException {
    Matcher pem = KEY.matcher(new String(file, StandardCharsets.US_ASCII));
    if (!pem.find()) {
      return Optional.empty();
    }
    byte[] der = Base64.getMimeDecoder().decode(pem.group("body"));
    if (!pem.group("kind").isEmpty()) {
      // Java reads only PKCS #8, which wraps the others with a version and the algorithm's name.
      byte[] version = {2, 1, 0};
      der = element(SEQUENCE, version, algorithm(certified), element(OCTET_STRING, der));
    }
    return Optional.of(
        KeyFactory.getInstance(certified.getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(der)));
  }

  /** It is the first element in the sequence that encodes a public key. */
  private static byte[] algorithm(PublicKey key) {
    byte[] der = key.getEncoded();
    int start = 2 + Math.max(0, Byte.toUnsignedInt(der[1]) - LONG_FORM);
    return Arrays.copyOfRange(der, start, start + 2 + Byte.toUnsignedInt(der[start + 1]));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream der = new ByteArrayOutputStream();
    der.write(tag);
    int bytes =
        length < LONG_FORM ? 0 : Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
    der.write(bytes == 0 ? length : LONG_FORM + bytes);
    for (int i = bytes - 1; i >= 0; i--) {
      der.write(length >> (Byte.SIZE * i));
    }
    Stream.of(parts).forEach(der::writeBytes);
    return der.toByteArray();
  }

  /** What presents a certificate with its chain. */
  public static KeyManager[] identity(PrivateKey key, Certificate[] chain)
      throws GeneralSecurityException, IOException {
    char[] password = {};
    KeyStore keys = KeyStore.getInstance("PKCS12");
    keys.load(null, password);
    keys.setKeyEntry("own", key, password, chain);
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, password);
    return managers.getKeyManagers();
  }
}
