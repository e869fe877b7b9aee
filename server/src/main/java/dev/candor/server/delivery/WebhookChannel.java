package dev.candor.server.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.text.Json;
import dev.candor.server.notices.Destinations;
import dev.candor.server.notices.Notice;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Posts notices as JSON. It follows no redirect, so they go only where an admin has said. */
final class WebhookChannel implements Channel {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final String ALGORITHM = "HmacSHA256";

  private final Destinations.Webhook hook;
  private final @Nullable SSLContext trust;
  private @Nullable HttpClient http;

  WebhookChannel(Destinations.Webhook hook, @Nullable SSLContext trust) {
    this.hook = hook;
    this.trust = trust;
  }

  @Override
  public Result send(Notice notice) throws InterruptedException {
    byte[] body = Json.MAPPER.writeValueAsBytes(notice);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(hook.url())
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .header("User-Agent", "candor")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    if (hook.secret() != null) {
      request.header("Candor-Signature", "sha256=" + sign(hook.secret(), body));
    }
    try {
      // Unread, since a body that never ends would hold this thread.
      HttpResponse<InputStream> answer =
          client().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      answer.body().close();
      int status = answer.statusCode();
      if (status / 100 == 2) {
        return new Result.Sent();
      }
      String cause = "it answered " + status;
      return List.of(400, 413, 422).contains(status)
          ? new Result.Rejected(cause)
          : new Result.Away(cause);
    } catch (IOException fault) {
      return new Result.Away(
          Objects.requireNonNullElse(fault.getMessage(), "no connection could be made"));
    }
  }

  private static String sign(String secret, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
      return HexFormat.of().formatHex(mac.doFinal(body));
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private HttpClient client() {
    if (http == null) {
      HttpClient.Builder builder =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
      http = (trust == null ? builder : builder.sslContext(trust)).build();
    }
    return http;
  }

  @Override
  public void rest() {
    if (http != null) {
      http.shutdownNow();
      http = null;
    }
  }

  @Override
  public String toString() {
    return hook.toString();
  }
}
