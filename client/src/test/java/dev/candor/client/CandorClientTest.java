package dev.candor.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Role;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The cases that a real server cannot be made to show. The command line's tests cover the routes.
 */
class CandorClientTest {
  private static final String JSON = "application/json";

  private record Request(String target, String key, String body) {}

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<HttpHandler> script = new LinkedBlockingQueue<>();
  private HttpServer server;
  private CandorClient client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new Request(
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          script.remove().handle(exchange);
        });
    server.start();
    client =
        new CandorClient(
            URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/"), "secret");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(int status, String type, String body) {
    script.add(
        exchange -> {
          byte[] bytes = body.getBytes(UTF_8);
          exchange.getResponseHeaders().set("Content-Type", type);
          exchange.getResponseHeaders().set("Location", "/elsewhere");
          exchange.sendResponseHeaders(status, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
  }

  @Test
  void aSubmitIsRepeatedUnderOneKeyUntilItIsAnswered() {
    script.add(HttpExchange::close);
    answer(503, JSON, "{\"status\": 503, \"detail\": \"loading\"}");
    script.add(
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", JSON);
          exchange.sendResponseHeaders(201, 100);
          exchange.getResponseBody().write('{');
          exchange.getResponseBody().flush();
          exchange.close();
        });
    answer(200, JSON, "{\"id\": \"7\"}");

    assertThat(client.submit("command: echo é", Path.of("/a b&c")).value())
        .extracting(JobView::id)
        .containsExactly("7");

    assertThat(requests)
        .hasSize(4)
        .containsOnly(
            new Request(
                "/v1/jobs?folder=%2Fa%20b%26c", requests.getFirst().key(), "command: echo é"));
    assertThat(requests.getFirst().key()).isNotBlank();
  }

  @Test
  void whatMustNotBeRepeatedIsSentOnceAndStillHearsWhyItsTokenIsRefused() {
    for (Runnable call :
        List.<Runnable>of(
            () -> client.createToken("ann", Role.USER),
            () -> client.update("1", "priority: 1"),
            () -> client.removeNode("n1"),
            () -> client.revokeToken("t"))) {
      requests.clear();
      script.add(HttpExchange::close);
      assertThatThrownBy(call::run).isInstanceOf(UnreachableException.class);
      assertThat(requests).hasSize(1);

      answer(401, JSON, "{\"status\": 401, \"detail\": \"unknown token\"}");
      answer(401, JSON, "{\"status\": 401, \"detail\": \"unknown token\"}");
      assertThatThrownBy(call::run).hasMessageContaining("unknown token");
    }
  }

  @Test
  void anyRequestThatIsPutOffIsSentAgainNoSoonerThanAsked() {
    putOff("2");
    answer(201, JSON, "{\"id\": \"t\"}");
    List<String> remarks = new ArrayList<>();
    long began = System.nanoTime();

    new CandorClient(List.of(address(server.getAddress().getPort())), "secret", null, remarks::add)
        .createToken("ann", Role.USER);

    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(2));
    assertThat(remarks).containsExactly("busy; trying again for up to 2m");
    assertThat(requests).hasSize(2);
  }

  @Test
  void aPauseBeyondTheClientsPatienceIsNotWaitedFor() {
    putOff("86400");
    assertThatThrownBy(() -> client.job("1")).hasMessageStartingWith("busy");
  }

  private void putOff(String seconds) {
    script.add(
        exchange -> {
          byte[] bytes = "{\"status\": 429, \"detail\": \"busy, so try again\"}".getBytes(UTF_8);
          exchange.getResponseHeaders().set("Retry-After", seconds);
          exchange.sendResponseHeaders(429, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
  }

  @Test
  void itMovesOnFromAFrozenServerAndRepeatsOnlyWhatIsHarmless() throws IOException {
    try (ServerSocket frozen = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      List<URI> both =
          List.of(address(frozen.getLocalPort()), address(server.getAddress().getPort()));
      CandorClient several = new CandorClient(both, "secret", null, _ -> {});
      answer(200, JSON, "{\"id\": \"1\"}");
      assertThat(several.job("1").value().id()).isEqualTo("1");

      answer(200, JSON, "{}");
      answer(503, JSON, "{\"status\": 503, \"detail\": \"unconfirmed\"}");
      assertThatThrownBy(() -> several.createToken("ann", Role.USER)).hasMessage("unconfirmed");

      assertThat(requests)
          .extracting(Request::target)
          .containsExactly("/v1/jobs/1", "/healthz", "/v1/tokens");
    }
  }

  private static URI address(int port) {
    return URI.create("http://127.0.0.1:" + port);
  }

  @Test
  void twoSubmitsHaveTwoKeys() {
    answer(201, JSON, "{\"id\": \"1\"}");
    answer(201, JSON, "{\"items\": [{\"id\": \"2\"}, {\"id\": \"3\"}]}");
    client.submit("a", null);
    assertThat(client.submit("a", null).value()).extracting(JobView::id).containsExactly("2", "3");
    assertThat(requests).extracting(Request::key).doesNotHaveDuplicates();
  }

  @Test
  void aRefusalKeepsItsProblemAndIsNotRepeated() {
    answer(
        400,
        "application/problem+json",
        "{\"status\": 400, \"detail\": \"unknown key\", \"line\": 3}");
    assertThatThrownBy(() -> client.submit("x", null))
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.problem().line()).isEqualTo(3))
        .hasMessage("unknown key");
    assertThat(requests).hasSize(1);
  }

  @Test
  void theTokenFollowsNoRedirect() {
    answer(302, "text/html", "<a>moved</a>");
    assertThatThrownBy(() -> client.job("1"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("answered 302");
    assertThat(requests).hasSize(1);
  }

  @Test
  void someOtherProgramIsToldFromAServer() {
    answer(200, "text/html", "<h1>It works</h1>");
    answer(200, JSON, "[1]");
    assertThatThrownBy(() -> client.job("1")).isInstanceOf(UnreadableException.class);
    assertThatThrownBy(() -> client.job("1").value()).isInstanceOf(UnreadableException.class);
  }

  @Test
  void soItIsOnALaterPageAndInWhatAListLacks() {
    answer(200, JSON, "{\"items\":[],\"next\":\"a\"}");
    answer(200, JSON, "[1]");
    assertThatThrownBy(() -> client.nodes().all()).isInstanceOf(UnreadableException.class);

    answer(200, JSON, "{\"items\":[],\"partial\":true,\"missing\":[1]}");
    assertThatThrownBy(() -> client.nodes().all().missing())
        .isInstanceOf(UnreadableException.class);
  }

  @Test
  void theJsonOfANewerServerPassesUnchanged() {
    String json = "{\"id\":\"1\",  \"state\":\"hibernating\",\"new\":1.10}";
    answer(200, JSON, json);
    assertThat(client.job("1").json()).isEqualTo(json);
  }

  @Test
  void anInterruptedThreadSendsNothing() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> client.submit("command: work", null))
        .isInstanceOf(UnreachableException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(requests).isEmpty();
  }

  @Test
  void pagesAreJoinedWithEveryDigitAndField() {
    answer(200, JSON, "{\"items\":[{\"job\":\"2\",\"new\":true}],\"next\":\"a+b\"}");
    answer(
        200,
        JSON,
        "{\"items\":[{\"job\":\"1\",\"lost\":{\"memory\":123456789012345678901.125}}],\"next\":null}");

    assertThat(client.preemptions(ReportFilter.ALL.user("a&b")).all().json())
        .isEqualTo(
            "{\"items\":[{\"job\":\"2\",\"new\":true},{\"job\":\"1\",\"lost\":{\"memory\":123456789012345678901.125}}],\"next\":null}");
    assertThat(requests.getLast().target())
        .isEqualTo("/v1/preemptions?user=a%26b&limit=10000&cursor=a%2Bb");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "1?wait=60s", "1\r\nX: y"})
  void anIdCannotLeadToAnotherRoute(String id) {
    assertThatThrownBy(() -> client.job(id)).isInstanceOf(IllegalArgumentException.class);
    assertThat(requests).isEmpty();
  }

  @Test
  void aBadTokenIsRefusedWithoutBeingShown() {
    assertThatThrownBy(() -> new CandorClient(URI.create("http://127.0.0.1"), "secret\nmore"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void aFileWithNoCertificateIsRefused(@TempDir Path folder) throws IOException {
    for (String text : List.of("", "hello")) {
      Path file = Files.writeString(folder.resolve("ca.pem"), text);
      assertThatThrownBy(() -> Tls.trusting(file))
          .hasMessage("it holds no certificate in PEM form");
    }
  }

  @Test
  void outputSaysHowMuchBeforeItIsGone() throws IOException {
    answer(200, "text/plain", "all");
    script.add(
        exchange -> {
          exchange.getResponseHeaders().set("Candor-Dropped-Bytes", "5000000000");
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    for (long dropped : new long[] {0, 5_000_000_000L}) {
      try (LogStream output = client.logs("1", 0, null, null, 0)) {
        assertThat(output.dropped()).isEqualTo(dropped);
      }
    }
  }
}
