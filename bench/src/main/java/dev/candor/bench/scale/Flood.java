package dev.candor.bench.scale;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** One user who submits on hundreds of connections at once, and heeds no Retry-After. */
final class Flood implements AutoCloseable {
  static final int CONNECTIONS = 512;

  private static final int CREATED = 201;
  private static final int TOO_MANY_REQUESTS = 429;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger putOff = new AtomicInteger();
  private final AtomicInteger otherwise = new AtomicInteger();
  private volatile boolean over;

  Flood(URI server, String token, String job) {
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve("/v1/jobs"))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/yaml")
            .timeout(Duration.ofMinutes(1))
            .POST(HttpRequest.BodyPublishers.ofString(job))
            .build();
    for (int connection = 0; connection < CONNECTIONS; connection++) {
      senders.execute(
          () -> {
            while (!over) {
              tallyFor(request).incrementAndGet();
            }
          });
    }
  }

  private AtomicInteger tallyFor(HttpRequest request) {
    try {
      HttpResponse<?> answer = http.send(request, HttpResponse.BodyHandlers.discarding());
      return switch (answer.statusCode()) {
        case CREATED -> accepted;
        case TOO_MANY_REQUESTS ->
            answer.headers().firstValue("Retry-After").isPresent() ? putOff : otherwise;
        default -> otherwise;
      };
    } catch (IOException | InterruptedException _) {
      return otherwise;
    }
  }

  int accepted() {
    return accepted.get();
  }

  /** Answered with 429 and Retry-After. */
  int putOff() {
    return putOff.get();
  }

  /** Answered in any other way, or not at all. */
  int otherwise() {
    return otherwise.get();
  }

  @Override
  public void close() {
    over = true;
    senders.close();
    http.close();
  }
}
