package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ConfigView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Problem;
import dev.candor.model.api.TokenView;
import dev.candor.model.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The HTTP API as one token sees it. */
public record Api(HttpClient http, URI address, String token) {
  /** An answer. */
  public record Answer(HttpResponse<String> response) {
    public int status() {
      return response.statusCode();
    }

    public String text() {
      return response.body();
    }

    public JsonNode json() {
      assertThat(status()).as(text()).isBetween(200, 299);
      return Json.MAPPER.readTree(text());
    }

    public <T> T as(Class<T> type) {
      return Json.MAPPER.treeToValue(json(), type);
    }

    public <T> List<T> items(Class<T> type) {
      return json()
          .get("items")
          .valueStream()
          .map(item -> Json.MAPPER.treeToValue(item, type))
          .toList();
    }

    public Problem problem(int status) {
      assertThat(status()).as(text()).isEqualTo(status);
      assertThat(response.headers().firstValue("Content-Type").orElse(""))
          .startsWith("application/problem+json");
      Problem problem = Json.MAPPER.readValue(text(), Problem.class);
      assertThat(problem.status()).isEqualTo(status);
      return problem;
    }
  }

  public Api with(String other) {
    return new Api(http, address, other);
  }

  /** With a new token of that user and role. */
  public Api as(String user, String role) {
    return with(
        post("/v1/tokens", "{user: %s, role: %s}".formatted(user, role))
            .as(TokenView.class)
            .token());
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer post(String path, String body, String... headers) {
    return send("POST", path, body, headers);
  }

  public Answer send(String method, String path, String body, String... headers) {
    return send(method, path, HttpRequest.BodyPublishers.ofString(body), headers);
  }

  public Answer send(
      String method, String path, HttpRequest.BodyPublisher body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .method(method, body)
            .timeout(Running.PATIENCE.multipliedBy(2));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    return new Answer(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join());
  }

  public JobView submit(String file) {
    return post("/v1/jobs", file).as(JobView.class);
  }

  public JobView job(String id) {
    return get("/v1/jobs/" + id).as(JobView.class);
  }

  public JobView awaitEnd(String id) {
    return get("/v1/jobs/" + id + "?wait=30s").as(JobView.class);
  }

  public List<AttemptView> attempts(String id) {
    return get("/v1/jobs/" + id + "/attempts").items(AttemptView.class);
  }

  public List<NodeView> nodes() {
    return get("/v1/nodes").items(NodeView.class);
  }

  public ConfigView configure(String text) {
    return send("PUT", "/v1/config", text).as(ConfigView.class);
  }

  /** Each series with its value. */
  public Map<String, Double> metrics() {
    return get("/metrics")
        .text()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
  }
}
