package dev.candor.kubernetes.api;

import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.model.text.Words;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Requests to one API server. The client blocks on plain sockets, which takes far less CPU than
 * Java's own, and it never repeats a request or follows a redirect.
 */
public final class Api implements AutoCloseable {
  /** A read that failed. */
  public static final class Failed extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Failed(Answer answer) {
      super(answer.message());
      this.status = answer.status();
    }

    public int status() {
      return status;
    }
  }

  private static final ContentType MERGE_PATCH =
      ContentType.create("application/strategic-merge-patch+json");
  private static final Timeout CONNECTING = Timeout.ofSeconds(10);
  private static final Duration OPENING = Duration.ofSeconds(20);

  /** The API server ends a request after a minute, so a longer silence is a dead connection. */
  private static final Timeout SILENCE = Timeout.ofSeconds(70);

  /** Callers bound their own number. This only keeps slow logs from holding up binds. */
  private static final int MOST_CONNECTIONS = 16_384;

  private static final int LONGEST_ERROR = 64 << 10;
  private static final int LONGEST_MESSAGE = 500;

  private final Access access;
  private final HttpHost host;
  private final CloseableHttpClient http;

  /** Only Java's own client has WebSockets. Few servers need it, and it is slow to make. */
  private @Nullable HttpClient sockets;

  public Api(Access access) {
    this.access = access;
    this.host = HttpHost.create(access.server());
    this.http =
        HttpClients.createMinimal(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setTlsSocketStrategy(
                    new DefaultClientTlsStrategy(
                        access.tls(),
                        null,
                        ciphers(access.tls()),
                        null,
                        HostnameVerificationPolicy.BUILTIN,
                        null))
                .setDefaultConnectionConfig(
                    ConnectionConfig.custom()
                        .setConnectTimeout(CONNECTING)
                        .setSocketTimeout(SILENCE)
                        .build())
                .setMaxConnPerRoute(MOST_CONNECTIONS)
                .setMaxConnTotal(MOST_CONNECTIONS)
                .build());
  }

  /**
   * ChaCha20 goes first. The quick compiler, which is all that a server on a small machine uses,
   * makes AES-GCM cost more than all the rest of reading a watch.
   */
  private static String[] ciphers(SSLContext tls) {
    return Arrays.stream(tls.getDefaultSSLParameters().getCipherSuites())
        .sorted(Comparator.comparing(cipher -> !cipher.contains("CHACHA20")))
        .toArray(String[]::new);
  }

  public URI server() {
    return access.server();
  }

  public Answer post(String path, Object body) {
    return send("POST", path, ContentType.APPLICATION_JSON, body);
  }

  /** A strategic merge patch. */
  public Answer patch(String path, Object body) {
    return send("PATCH", path, MERGE_PATCH, body);
  }

  private Answer send(String method, String path, ContentType type, Object body) {
    try {
      HttpUriRequestBase request = request(method, path);
      request.setEntity(new ByteArrayEntity(KubeJson.MAPPER.writeValueAsBytes(body), type));
      return http.execute(host, request, Api::answer);
    } catch (IOException | IllegalStateException failure) {
      // The latter comes from a client that has been closed.
      return new Answer(0, describe(failure));
    }
  }

  /** The body, as it comes. */
  public InputStream get(String path) throws IOException {
    HttpUriRequestBase request = request("GET", path);
    ClassicHttpResponse response = http.executeOpen(host, request, null);
    if (response.getCode() != 200) {
      try (response) {
        throw new Failed(answer(response));
      }
    }
    return new FilterInputStream(response.getEntity().getContent()) {
      // The usual way would first read a watch to its end.
      @Override
      public void close() {
        request.cancel();
      }
    };
  }

  /** Opens a stream into a pod, such as a command or a port. */
  public Channels open(String path, String protocol) throws IOException, InterruptedException {
    WebSocket.Builder builder =
        sockets().newWebSocketBuilder().connectTimeout(OPENING).subprotocols(protocol);
    String token = access.token().get();
    if (!token.isEmpty()) {
      builder.header("Authorization", "Bearer " + token);
    }
    return new Channels(
        builder, URI.create(access.server().toString().replaceFirst("^https", "wss") + path));
  }

  private synchronized HttpClient sockets() {
    if (sockets == null) {
      sockets =
          HttpClient.newBuilder()
              .sslContext(access.tls())
              .proxy(HttpClient.Builder.NO_PROXY)
              .build();
    }
    return sockets;
  }

  private HttpUriRequestBase request(String method, String path) throws IOException {
    HttpUriRequestBase request = new HttpUriRequestBase(method, URI.create(access.server() + path));
    request.setHeader("User-Agent", "candor");
    String token = access.token().get();
    if (!token.isEmpty()) {
      request.setHeader("Authorization", "Bearer " + token);
    }
    return request;
  }

  private static Answer answer(ClassicHttpResponse response) throws IOException {
    int status = response.getCode();
    if (status / 100 == 2) {
      return new Answer(status, "");
    }
    String message = "HTTP status " + status;
    HttpEntity body = response.getEntity();
    try {
      if (body != null) {
        byte[] text = EntityUtils.toByteArray(body, LONGEST_ERROR);
        message = KubeJson.MAPPER.readTree(text).path("message").asString(message);
      }
    } catch (JacksonException _) {
      // A proxy's own page says no more than its status.
    }
    return new Answer(status, Words.printable(Words.clip(message, LONGEST_MESSAGE, "...")));
  }

  /** In a few words, for a message. */
  public static String describe(Exception failure) {
    return switch (failure) {
      case ConnectException _ -> "no connection could be made";
      case JacksonIOException wrapper -> describe(Objects.requireNonNull(wrapper.getCause()));
      default ->
          Words.printable(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    };
  }

  @Override
  public synchronized void close() {
    http.close(CloseMode.IMMEDIATE);
    if (sockets != null) {
      sockets.shutdownNow();
    }
  }
}
