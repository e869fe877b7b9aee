package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Single requests, which unlike the client's are never repeated. */
record Http(URI address, String token) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The status is 0 if no answer came. */
  record Answer(int status, String text) {
    JsonNode json() {
      return Json.MAPPER.readTree(text);
    }

    String id() {
      assertThat(status).as(text).isBetween(200, 201);
      return json().path("id").asString();
    }
  }

  Answer get(String path) {
    return send("GET", path, "");
  }

  Answer submit(String key, String file) {
    return send("POST", "/v1/jobs", file, "Idempotency-Key", key);
  }

  Answer send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address.resolve(path))
            .header("Authorization", "Bearer " + token)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return CLIENT
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .handle(
            (answer, failure) ->
                answer == null
                    ? new Answer(0, failure.toString())
                    : new Answer(answer.statusCode(), answer.body()))
        .join();
  }

  /** The sum of a metric's series whose lines hold all these parts. */
  long metric(String name, String... parts) {
    Answer scrape = get("/metrics");
    assertThat(scrape.status()).isEqualTo(200);
    return scrape
        .text()
        .lines()
        .filter(line -> line.startsWith(name + "{") && Stream.of(parts).allMatch(line::contains))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
