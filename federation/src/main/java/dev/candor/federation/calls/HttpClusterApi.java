package dev.candor.federation.calls;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.server.http.Call;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jetty.io.EofException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** Calls a cluster with the credential that it put in the federation's store. */
record HttpClusterApi(HttpClient http) implements ClusterApi {
  /**
   * A submit waits for the slowest cluster's offer, so one that is frozen must be given up soon.
   */
  private static final Duration OFFER = Duration.ofSeconds(3);

  private static final int OFFERED_CHARACTERS_PER_MILLI = 200;
  private static final Duration USUAL = Duration.ofSeconds(20);

  /** Less than a client waits for the router. */
  private static final Duration LONG = Duration.ofSeconds(80);

  /** Amounts keep every digit. */
  private static final ObjectReader READER =
      Json.MAPPER
          .readerFor(ObjectNode.class)
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  @Override
  public Answer offer(ClusterRequest outgoing) {
    return exchange(
        outgoing, OFFER.plusMillis(outgoing.body().length() / OFFERED_CHARACTERS_PER_MILLI));
  }

  @Override
  public Answer submit(ClusterRequest outgoing) {
    return exchange(outgoing, USUAL);
  }

  @Override
  public Answer read(ClusterRequest outgoing) {
    return exchange(outgoing, USUAL);
  }

  @Override
  public Answer await(ClusterRequest outgoing) {
    return exchange(outgoing, LONG);
  }

  @Override
  public Answer list(ClusterRequest outgoing) {
    return exchange(outgoing, USUAL);
  }

  @Override
  public Answer report(ClusterRequest outgoing) {
    return exchange(outgoing, LONG);
  }

  @Override
  public Answer change(ClusterRequest outgoing) {
    return exchange(outgoing, USUAL);
  }

  @Override
  public Optional<Answer> stream(ClusterRequest outgoing, Call call) {
    HttpResponse<InputStream> answer =
        send(outgoing, HttpResponse.BodyHandlers.ofInputStream(), LONG);
    try (InputStream bytes = answer.body()) {
      if (answer.statusCode() != 200) {
        return Optional.of(answer(outgoing, answer.statusCode(), bytes.readAllBytes()));
      }
      HttpServletResponse response = call.context().res();
      for (String name :
          List.of("Content-Type", "Candor-Dropped-Bytes", "Candor-Dropped-Because")) {
        answer.headers().firstValue(name).ifPresent(value -> response.setHeader(name, value));
      }
      bytes.transferTo(response.getOutputStream());
    } catch (EofException _) {
      // The client has gone, which is its right.
    } catch (IOException _) {
      throw failure(outgoing, "broke off its answer", false);
    }
    return Optional.empty();
  }

  private Answer exchange(ClusterRequest outgoing, Duration patience) {
    HttpResponse<byte[]> answer = send(outgoing, HttpResponse.BodyHandlers.ofByteArray(), patience);
    return answer(outgoing, answer.statusCode(), answer.body());
  }

  private static Answer answer(ClusterRequest outgoing, int status, byte[] bytes) {
    String cluster = outgoing.to().name();
    ObjectNode body;
    try {
      body = status == 204 ? Json.MAPPER.createObjectNode() : READER.readValue(bytes);
    } catch (JacksonException _) {
      throw failure(outgoing, "answered " + status + ", and not as a Candor server does", false);
    }
    new IdQualifier(cluster).qualify(body);
    String detail = Words.printable(body.path("detail").asString(""));
    if (status == 401) {
      throw failure(outgoing, "does not accept the routers' credential (" + detail + ")", true);
    }
    if (status == 429 || status >= 500) {
      throw new NoAnswer(
          cluster, status == 429 ? status : 503, "cannot answer: " + detail, status == 429);
    }
    return new Answer(status, body);
  }

  /** The request's own timeout would not cover a body that stops halfway. */
  private <T> HttpResponse<T> send(
      ClusterRequest outgoing, HttpResponse.BodyHandler<T> reader, Duration patience) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(outgoing.uri())
            .method(outgoing.method(), HttpRequest.BodyPublishers.ofString(outgoing.body()));
    outgoing.identification().forEach(request::header);
    Optional.ofNullable(outgoing.key()).ifPresent(key -> request.header("Idempotency-Key", key));
    CompletableFuture<HttpResponse<T>> answer = http.sendAsync(request.build(), reader);
    try {
      return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException wrapper) {
      throw switch (wrapper.getCause()) {
        case ConnectException _, HttpConnectTimeoutException _ ->
            failure(outgoing, "does not answer (no connection could be made)", true);
        case SSLHandshakeException _ ->
            failure(
                outgoing,
                "does not answer (TLS failed; check the router's --ca-file and the cluster's --advertise)",
                true);
        case null, default -> failure(outgoing, "does not answer (the connection broke)", false);
      };
    } catch (TimeoutException _) {
      answer.cancel(true);
      throw failure(
          outgoing, "does not answer within " + Durations.format(patience.toMillis()), false);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw failure(outgoing, "had not answered when this router stopped", false);
    }
  }

  private static NoAnswer failure(ClusterRequest outgoing, String account, boolean harmless) {
    return new NoAnswer(outgoing.to().name(), 503, account, harmless);
  }
}
