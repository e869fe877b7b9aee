package dev.candor.federation.calls;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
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
  public Answer offer(Ask ask) {
    return exchange(ask, OFFER.plusMillis(ask.body().length() / OFFERED_CHARACTERS_PER_MILLI));
  }

  @Override
  public Answer submit(Ask ask) {
    return exchange(ask, USUAL);
  }

  @Override
  public Answer read(Ask ask) {
    return exchange(ask, USUAL);
  }

  @Override
  public Answer await(Ask ask) {
    return exchange(ask, LONG);
  }

  @Override
  public Answer list(Ask ask) {
    return exchange(ask, USUAL);
  }

  @Override
  public Answer report(Ask ask) {
    return exchange(ask, LONG);
  }

  @Override
  public Answer change(Ask ask) {
    return exchange(ask, USUAL);
  }

  @Override
  public Optional<Answer> stream(Ask ask, Call call) {
    HttpResponse<InputStream> answer = send(ask, HttpResponse.BodyHandlers.ofInputStream(), LONG);
    try (InputStream bytes = answer.body()) {
      if (answer.statusCode() != 200) {
        return Optional.of(answer(ask, answer.statusCode(), bytes.readAllBytes()));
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
      throw failure(ask, "broke off its answer", false);
    }
    return Optional.empty();
  }

  private Answer exchange(Ask ask, Duration patience) {
    HttpResponse<byte[]> answer = send(ask, HttpResponse.BodyHandlers.ofByteArray(), patience);
    return answer(ask, answer.statusCode(), answer.body());
  }

  private static Answer answer(Ask ask, int status, byte[] bytes) {
    String cluster = ask.to().name();
    ObjectNode body;
    try {
      body = status == 204 ? Json.MAPPER.createObjectNode() : READER.readValue(bytes);
    } catch (JacksonException _) {
      throw failure(ask, "answered " + status + ", and not as a Candor server does", false);
    }
    new JobNames(cluster).qualify(body);
    String detail = Words.printable(body.path("detail").asString(""));
    if (status == 401) {
      throw failure(ask, "does not accept the routers' credential (" + detail + ")", true);
    }
    if (status == 429 || status >= 500) {
      throw new NoAnswer(
          cluster, status == 429 ? status : 503, "cannot answer: " + detail, status == 429);
    }
    return new Answer(status, body);
  }

  /** The request's own timeout would not cover a body that stops halfway. */
  private <T> HttpResponse<T> send(Ask ask, HttpResponse.BodyHandler<T> reader, Duration patience) {
    String credential = ask.to().credential();
    if (credential == null) {
      throw failure(ask, "has not given the federation a new credential yet", true);
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(ask.uri())
            .method(ask.method(), HttpRequest.BodyPublishers.ofString(ask.body()))
            .header("Authorization", "Bearer " + credential)
            .header(Caller.USER, Ask.escape(ask.caller().user()))
            .header(Caller.ROLE, ask.caller().role().code());
    Optional.ofNullable(ask.key()).ifPresent(key -> request.header("Idempotency-Key", key));
    CompletableFuture<HttpResponse<T>> answer = http.sendAsync(request.build(), reader);
    try {
      return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException wrapper) {
      throw switch (wrapper.getCause()) {
        case ConnectException _, HttpConnectTimeoutException _ ->
            failure(ask, "does not answer (no connection could be made)", true);
        case SSLHandshakeException _ ->
            failure(
                ask,
                "does not answer (TLS failed; check the router's --ca-file and the cluster's --advertise)",
                true);
        case null, default -> failure(ask, "does not answer (the connection broke)", false);
      };
    } catch (TimeoutException _) {
      answer.cancel(true);
      throw failure(ask, "does not answer within " + Durations.format(patience.toMillis()), false);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw failure(ask, "had not answered when this router stopped", false);
    }
  }

  private static NoAnswer failure(Ask ask, String account, boolean harmless) {
    return new NoAnswer(ask.to().name(), 503, account, harmless);
  }
}
