package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.api.Problem;
import dev.candor.model.text.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One request and its answer. {@code HttpURLConnection} starts in half the time of the newer
 * client.
 */
final class Transport {
  static final Map<String, String> YAML = Map.of("Content-Type", "application/yaml");

  private static final int CONNECT_MILLIS = 10_000;

  /** Longer than the server ever holds a request. */
  private static final int READ_MILLIS = 90_000;

  private static final int LONGEST_PROBLEM = 1 << 20;

  private final URI server;
  private final String token;
  private final @Nullable SSLSocketFactory tls;

  Transport(URI server, String token, @Nullable SSLContext tls) {
    if (!token.matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one word of ASCII letters, digits and signs");
    }
    this.server = server;
    this.token = token;
    // Connections are kept for reuse by factory, so there must be only one.
    this.tls = tls == null ? null : tls.getSocketFactory();
  }

  URI server() {
    return server;
  }

  /** Sends a text that may be YAML as well as JSON. */
  <T> Reply<T> sendFile(String method, Route route, String text, Class<T> type) {
    return new Reply<>(
        server, json(method, route, text, YAML), json -> Json.MAPPER.readValue(json, type));
  }

  <T> Reply<T> send(String method, Route route, @Nullable String body, Class<T> type) {
    return new Reply<>(
        server, json(method, route, body, Map.of()), json -> Json.MAPPER.readValue(json, type));
  }

  String json(String method, Route route, @Nullable String body, Map<String, String> headers) {
    try {
      HttpURLConnection connection = open(method, route, body, headers);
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

  LogStream logs(Route route) {
    try {
      HttpURLConnection connection = open("GET", route, null, Map.of());
      return new LogStream(
          server,
          connection.getInputStream(),
          connection.getHeaderFieldLong("Candor-Dropped-Bytes", 0));
    } catch (IOException fault) {
      throw new UnreachableException(server, fault);
    }
  }

  private HttpURLConnection open(
      String method, Route route, @Nullable String body, Map<String, String> headers)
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
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    // The token goes to the address that it was given for, and to no other.
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Authorization", "Bearer " + token);
    connection.setRequestProperty("Accept", "application/json, */*");
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setRequestProperty(
          "Content-Type", headers.getOrDefault("Content-Type", "application/json"));
      connection.setDoOutput(true);
      try (OutputStream request = connection.getOutputStream()) {
        request.write(body.getBytes(UTF_8));
      }
    }
    int status = connection.getResponseCode();
    if (status < 0) {
      throw new UnreadableException(server, null);
    }
    if (status >= HttpURLConnection.HTTP_MULT_CHOICE) {
      throw new RefusedException(problem(connection, status));
    }
    return connection;
  }

  private Problem problem(HttpURLConnection connection, int status) throws IOException {
    try (InputStream body = connection.getErrorStream()) {
      JsonNode problem =
          Json.MAPPER.readTree(body == null ? new byte[0] : body.readNBytes(LONGEST_PROBLEM));
      if (problem.path("detail").isString()) {
        return Json.MAPPER.treeToValue(problem, Problem.class);
      }
    } catch (JacksonException _) {
      // The page of a proxy or of some other program: only its status means anything.
    }
    String title = Objects.requireNonNullElse(connection.getResponseMessage(), "");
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
