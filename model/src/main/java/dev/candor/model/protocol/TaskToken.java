package dev.candor.model.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.attempt.AttemptId;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * What a task shows to act for itself. Its agent signs it with a key that stems from the node's
 * identity, which the server learns from each hello. So none is stored, and none has to be sent.
 */
public record TaskToken(String node, AttemptId attempt, String signature) {
  public static final String PREFIX = "candor_task:";

  private static final String ALGORITHM = "HmacSHA256";

  public static TaskToken sign(String identity, String node, AttemptId attempt) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec((PREFIX + identity).getBytes(UTF_8), ALGORITHM));
      return new TaskToken(
          node,
          attempt,
          HexFormat.of().formatHex(mac.doFinal((node + ":" + attempt).getBytes(UTF_8)), 0, 24));
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Empty if it is none. */
  public static Optional<TaskToken> parse(String secret) {
    String[] parts = secret.split(":", -1);
    try {
      return secret.startsWith(PREFIX) && parts.length == 4
          ? Optional.of(new TaskToken(parts[1], AttemptId.parse(parts[2]), parts[3]))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  public boolean isSignedBy(String identity) {
    return MessageDigest.isEqual(
        signature.getBytes(UTF_8), sign(identity, node, attempt).signature.getBytes(UTF_8));
  }

  public String secret() {
    return PREFIX + node + ":" + attempt + ":" + signature;
  }

  /** Without the signature, since this may end up in a log. */
  @Override
  public String toString() {
    return "the token of attempt " + attempt;
  }
}
