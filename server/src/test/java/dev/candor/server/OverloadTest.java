package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.server.intake.Intake;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverloadTest extends Running {
  /** Ten of these are more than one user may have open at once, whatever the heap. */
  private static final int UPLOAD_BYTES = 226 * Intake.BLOCK_BYTES;

  @Test
  void aUserWhoFillsTheirShareIsPutOffAndNobodyElse() throws IOException {
    Api ann = admin.as("ann", "user");
    Api bob = admin.as("bob", "user");
    String large = "command: x\n#" + "-".repeat(UPLOAD_BYTES);
    List<Socket> uploads = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      uploads.add(stalledUpload(ann));
    }

    eventually(() -> admin.metrics().get("candor_requests_overloaded_total") >= 1);
    Api.Answer refused = ann.post("/v1/jobs", large);

    assertThat(refused.problem(429).detail())
        .startsWith("ann has more")
        .contains("nothing was done");
    assertThat(refused.response().headers().firstValue("Retry-After")).contains("1");
    assertThat(bob.submit(large).id()).isEqualTo("1");
    assertThat(admin.metrics().get("candor_requests_overloaded_total")).isGreaterThan(1);
    assertThat(logs.lines()).filteredOn(line -> line.contains("put off")).hasSize(1);
    for (Socket upload : uploads) {
      upload.close();
    }
    eventually(() -> ann.post("/v1/jobs", large).status() == 201);
  }

  @Test
  void underAFloodEverySubmitIsEitherStoredOrPutOffAndAnAgentIsHeard() {
    Api ann = admin.as("ann", "user");
    Api bob = admin.as("bob", "user");
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    List<CompletableFuture<Api.Answer>> flood =
        meanwhile(300, () -> ann.post("/v1/jobs", "{command: x, resources: {gpu: 1}}"));

    String job = bob.submit("command: x").id();
    agent.end(agent.launch().id(), Termination.SUCCEEDED);

    assertThat(bob.job(job).state()).isEqualTo(JobState.SUCCEEDED);
    List<Integer> statuses = flood.stream().map(answer -> answer.join().status()).toList();
    assertThat(statuses).isSubsetOf(201, 429);
    assertThat(admin.get("/v1/jobs?user=ann&limit=1000").items(JobView.class))
        .hasSize(Collections.frequency(statuses, 201));
  }

  @Test
  void longPollsTakeNoPlaceFromTheirUsersOtherRequests() {
    String job = admin.submit("command: x").id();
    List<CompletableFuture<Api.Answer>> polls =
        meanwhile(100, () -> admin.get("/v1/jobs/" + job + "?wait=50s"));
    for (int i = 0; i < 20; i++) {
      admin.job(job);
    }

    admin.post("/v1/jobs/" + job + "/cancel", "").json();

    assertThat(polls).allMatch(poll -> poll.join().as(JobView.class).state() == JobState.CANCELLED);
  }

  private static List<CompletableFuture<Api.Answer>> meanwhile(
      int times, Supplier<Api.Answer> request) {
    return Stream.generate(() -> CompletableFuture.supplyAsync(request, Thread::startVirtualThread))
        .limit(times)
        .toList();
  }

  private static Socket stalledUpload(Api api) throws IOException {
    Socket socket = new Socket(api.address().getHost(), api.address().getPort());
    String start =
        "POST /v1/jobs HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(api.token(), UPLOAD_BYTES, "#".repeat(20_000));
    socket.getOutputStream().write(start.getBytes(StandardCharsets.US_ASCII));
    return socket;
  }
}
