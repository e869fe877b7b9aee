package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.api.Problem;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One request to one server, and its answer. {@code HttpURLConnection} starts in half the time of
 * the newer client.
 */
final class Endpoint {

  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than the server ever holds a request. */
  private static final int READ_MILLIS = 90_000;

  private static final int LONGEST_PROBLEM = 1 << 20;

  private final URI server;
  private final Supplier<String> token;
  private final @Nullable SSLContext context;
  private final @Nullable SSLSocketFactory tls;
  private @Nullable StepDialer steps;

  Endpoint(URI server, Supplier<String> token, @Nullable SSLContext tls) {
    if (!server.toString().matches("https?://[^?#@]+")
        || server.getHost() == null
        || server.getPort() > 65_535) {
      throw new IllegalArgumentException(
          Words.quote(server.toString())
              + " is not a server's address; write it like http://127.0.0.1:7420");
    }
    this.server = server;
    this.token = token;
    this.context = tls;
    this.tls = tls == null ? null : Tls.factory(tls);
  }

  URI address() {
    return server;
  }

  /** Throws unless the server says within so long that it serves requests. */
  void checkHealth(int millis) {
    try {
      open("GET", new Route("/healthz"), null, Map.of(), millis, false).getInputStream().close();
    } catch (IOException fault) {
      throw new UnreachableException(server, fault);
    }
  }

  /** Unless told {@code once}, the JDK by itself sends it again if the connection breaks. */
  String json(
      String method,
      Route route,
      @Nullable String body,
      Map<String, String> headers,
      boolean once) {
    try {
      HttpURLConnection connection = open(method, route, body, headers, READ_MILLIS, once);
      try (InputStream answer = connection.getInputStream()) {
        if (!isJson(connection)
            && connection.getResponseCode() != HttpURLConnection.HTTP_NO_CONTENT) {
          throw new UnreadableException(server, null);
        }
        byte[] bytes = answer.readAllBytes();
        if (bytes.length < connection.getContentLengthLong()) {
          throw new EOFException("the answer broke off");
        }
        return new String(bytes, UTF_8);
      }
    } catch (IOException fault) {
      throw new UnreachableException(server, fault);
    }
  }

  synchronized StepDialer steps() {
    if (steps == null) {
      steps = new StepDialer(server, token, context);
    }
    return steps;
  }

  LogStream logs(Route route) {
    try {
      HttpURLConnection connection = open("GET", route, null, Map.of(), READ_MILLIS, false);
      return new LogStream(
          server,
          connection.getInputStream(),
          connection.getHeaderFieldLong("Candor-Dropped-Bytes", 0),
          connection.getHeaderField("Candor-Dropped-Because"));
    } catch (IOException fault) {
      throw new UnreachableException(server, fault);
    }
  }

  private HttpURLConnection open(
      String method,
      Route route,
      @Nullable String body,
      Map<String, String> headers,
      int timeout,
      boolean once)
      throws IOException {
    String base = server.toString().replaceFirst("/+$", "");
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(base + route.text()).toURL().openConnection();
    if (tls != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls);
    }
    if (method.equals("PATCH")) {
      // HttpURLConnection refuses this one method.
      connection.setRequestMethod("POST");
      connection.setRequestProperty("X-HTTP-Method-Override", method);
    } else {
      connection.setRequestMethod(method);
    }
    connection.setConnectTimeout(Math.min(CONNECT_MILLIS, timeout));
    connection.setReadTimeout(timeout);
    // The token goes to the address that it was given for, and to no other.
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Authorization", "Bearer " + token.get());
    connection.setRequestProperty("Accept", "application/json, */*");
    connection.setRequestProperty("User-Agent", "candor");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setRequestProperty(
          "Content-Type", headers.getOrDefault("Content-Type", "application/json"));
    }
    int status = exchange(connection, body, once);
    if (once && status == HttpURLConnection.HTTP_UNAUTHORIZED) {
      // Nothing was done, and the JDK drops the words of this refusal if the request was streamed.
      return open(method, route, body, headers, timeout, false);
    }
    if (status < 0) {
      throw new UnreadableException(server, null);
    }
    if (status >= HttpURLConnection.HTTP_MULT_CHOICE) {
      throw new RefusedException(
          problem(connection, status), connection.getHeaderFieldLong("Retry-After", 1));
    }
    return connection;
  }

  /** Returns the answer's status. A streamed request is the one kind that the JDK never repeats. */
  private static int exchange(HttpURLConnection connection, @Nullable String body, boolean streamed)
      throws IOException {
    byte[] bytes = Objects.requireNonNullElse(body, "").getBytes(UTF_8);
    if (streamed) {
      connection.setFixedLengthStreamingMode(bytes.length);
    }
    connection.setDoOutput(body != null || streamed);
    connection.connect();
    if (Thread.currentThread().isInterrupted()) {
      // Its caller gave up while the server was slow to shake hands.
      connection.disconnect();
      throw new InterruptedIOException("interrupted");
    }
    if (connection.getDoOutput()) {
      try (OutputStream request = connection.getOutputStream()) {
        request.write(bytes);
      }
    }
    try {
      return connection.getResponseCode();
    } catch (HttpRetryException refusal) {
      return refusal.responseCode();
    } catch (SocketException broken) {
      if (body == null) {
        throw broken;
      }
      // The request has left. A refused connection here is only that of the JDK's own second try.
      throw new EOFException("the connection broke before the answer");
    }
  }

  private Problem problem(HttpURLConnection connection, int status) throws IOException {
    try (InputStream body = connection.getErrorStream()) {
      return problem(
          server,
          status,
          Objects.requireNonNullElse(connection.getResponseMessage(), ""),
          body == null ? new byte[0] : body.readNBytes(LONGEST_PROBLEM));
    }
  }

  static Problem problem(URI server, int status, String title, byte[] body) {
    try {
      JsonNode problem = Json.MAPPER.readTree(body);
      if (problem.path("detail").isString()) {
        return Json.MAPPER.treeToValue(problem, Problem.class);
      }
    } catch (JacksonException _) {
      // The page of a proxy or of some other program: only its status means anything.
    }
    return new Problem(
        "about:blank",
        title,
        status,
        "%s answered %s, and not as a Candor server does"
            .formatted(server, (status + " " + title).strip()),
        null);
  }

  private static boolean isJson(HttpURLConnection connection) {
    return String.valueOf(connection.getContentType()).contains("json");
  }
}
