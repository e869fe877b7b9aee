package dev.candor.cli.federation;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The network from the routers to one cluster, which can do something to the next submit. */
final class Link implements AutoCloseable {
  /** What happens to a forward. */
  interface Fate {
    /**
     * May call {@code arrive}, now or later, which gives the cluster's status. Returns whether the
     * router gets that answer.
     */
    boolean meet(Supplier<Integer> arrive);
  }

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicReference<Fate> next = new AtomicReference<>();

  Link(Supplier<URI> cluster) throws IOException {
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", exchange -> pass(exchange, cluster.get()));
    server.start();
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  void nextSubmit(Fate fate) {
    next.set(fate);
  }

  private void pass(HttpExchange exchange, URI cluster) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(cluster.resolve(exchange.getRequestURI()))
            .method(
                exchange.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    for (String name :
        List.of(
            "Authorization",
            "Candor-User",
            "Candor-Role",
            "Idempotency-Key",
            "Sec-WebSocket-Key")) {
      Optional.ofNullable(exchange.getRequestHeaders().getFirst(name))
          .ifPresent(value -> request.header(name, value));
    }
    AtomicReference<HttpResponse<byte[]>> answer = new AtomicReference<>();
    Supplier<Integer> arrive =
        () -> {
          answer.set(
              http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join());
          return answer.get().statusCode();
        };
    Fate fate =
        exchange.getRequestHeaders().containsKey("Idempotency-Key") ? next.getAndSet(null) : null;
    if (fate == null) {
      var _ = arrive.get();
    } else if (!fate.meet(arrive)) {
      throw new IOException("the connection is dropped");
    }
    byte[] body = answer.get().body();
    answer
        .get()
        .headers()
        .firstValue("Content-Type")
        .ifPresent(type -> exchange.getResponseHeaders().set("Content-Type", type));
    exchange.sendResponseHeaders(answer.get().statusCode(), body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
    http.shutdownNow();
  }
}
