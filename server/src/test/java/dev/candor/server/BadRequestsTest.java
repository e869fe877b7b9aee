package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.JobView;
import dev.candor.model.document.Document;
import dev.candor.model.protocol.AgentMessage;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BadRequestsTest extends Running {
  @Test
  void eachGetsAProblemThatNamesTheCause() {
    admin.submit("command: x");
    Map<String, String> causes =
        Map.of(
            "/v1/jobs?limit=0", "limit: \"0\" is not a whole number from 1 to 10000",
            "/v1/jobs?limit=1&limit=2", "given twice",
            "/v1/jobs?state=runing", "did you mean \"running\"",
            "/v1/jobs?usr=ann", "did you mean \"user\"",
            "/v1/jobs?cursor=x", "not a cursor of this list",
            "/v1/jobs?user=%ff", "UTF-8",
            "/v1/jobs/1?wait=2m", "at most 60s",
            "/v1/jobs/1/logs?offset=5", "also give stream=stdout",
            "/v1/queues?cursor=gone", "not a cursor of this list",
            "/v1/preemptions?since=monday", "is not a time");
    causes.forEach(
        (path, cause) -> assertThat(admin.get(path).problem(400).detail()).contains(cause));

    assertThat(admin.get("/v1/jobs/x%0Ay").status()).isBetween(400, 404);
    assertThat(admin.get("/v1/jobs/99999999999999999999").problem(404).detail())
        .startsWith("there is no job");
    assertThat(admin.get("/v2/jobs").problem(404).detail()).contains("/openapi.json");
    Api.Answer wrongMethod = admin.send("DELETE", "/v1/jobs", "");
    wrongMethod.problem(405);
    assertThat(wrongMethod.response().headers().firstValue("Allow").orElse(""))
        .contains("GET", "POST");
    admin.get(AgentMessage.PATH).problem(404);
    admin.post("/v1/nodes/nope/drain", "").problem(404);
    admin.post("/v1/jobs?folder=here", "command: x").problem(400);
    admin.post("/v1/jobs", "").problem(400);
    admin.post("/v1/jobs", "command: x", "Idempotency-Key", "k".repeat(256)).problem(400);
    assertThat(admin.post("/v1/tokens", "{user: a, role: root}").problem(400).detail())
        .contains("role");
  }

  @Test
  void aHeadIsAnsweredAsItsGetWouldBe() {
    admin.submit("command: x");
    Api viewer = admin.as("cy", "viewer");
    Map.of("/v1/jobs/1", 200, "/v1/jobs/2", 404, "/v1/jobs?limit=0", 400, "/v1/jobs/1/logs", 403)
        .forEach(
            (path, status) ->
                assertThat(viewer.send("HEAD", path, "").status()).as(path).isEqualTo(status));
  }

  @Test
  void aBodyIsReadWhateverItsDeclaredType() {
    assertThat(
            admin
                .post(
                    "/v1/jobs",
                    "command: a&b=%zz",
                    "Content-Type",
                    "application/x-www-form-urlencoded")
                .as(JobView.class)
                .groups()
                .getFirst()
                .command())
        .endsWith("a&b=%zz");
    admin
        .send(
            "POST",
            "/v1/jobs",
            HttpRequest.BodyPublishers.ofByteArray(new byte[] {'a', (byte) 0xff}))
        .problem(400);
  }

  @Test
  void aBodyPastTheLimitIsRefusedBeforeItsEnd() throws IOException {
    int size = Document.MAX_BYTES + 1;
    String chunk = Integer.toHexString(size) + "\r\n" + "#".repeat(size) + "\r\n";

    assertThat(raw("POST /v1/jobs", "Content-Length: 9000000000\r\n\r\n#"))
        .startsWith("HTTP/1.1 413")
        .contains("4 MiB");
    assertThat(raw("PUT /v1/config", "Transfer-Encoding: chunked\r\n\r\n" + chunk))
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void whatJettyRefusesIsAProblemToo() throws IOException {
    assertThat(raw("GET /v1/jobs/%zz", "\r\n"))
        .startsWith("HTTP/1.1 400")
        .contains("application/problem+json", "\"detail\"");
    assertThat(raw("GET /v1/jobs", "Long: " + "x".repeat(40_000) + "\r\n\r\n"))
        .startsWith("HTTP/1.1 431")
        .contains("application/problem+json");
  }

  @Test
  void clientsThatGoAwayCauseNoWarning() throws IOException {
    admin.submit("command: x");
    for (String[] request :
        new String[][] {
          {"POST /v1/jobs", "Content-Length: 100\r\n\r\ncommand: x"},
          {"GET /v1/jobs/1?wait=60s", "\r\n"},
          {"GET /metrics", "\r\n"}
        }) {
      try (Socket socket = open(request[0], request[1])) {
        socket.setSoLinger(true, 0);
      }
    }
    admin.post("/v1/jobs/1/cancel", "").json();

    assertThat(admin.get("/v1/jobs").items(JobView.class)).hasSize(1);
    assertThat(logs.takeWarnings()).isEmpty();
  }

  private String raw(String request, String rest) throws IOException {
    try (Socket socket = open(request, rest)) {
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private Socket open(String request, String rest) throws IOException {
    Socket socket = new Socket(server.address().getHost(), server.address().getPort());
    socket.setSoTimeout((int) PATIENCE.toMillis());
    String head =
        "%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n"
            .formatted(request, admin.token());
    socket.getOutputStream().write((head + rest).getBytes(StandardCharsets.UTF_8));
    return socket;
  }
}
