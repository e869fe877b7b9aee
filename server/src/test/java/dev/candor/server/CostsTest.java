package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.JobView;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one user does costs in proportion, and delays no other. */
class CostsTest extends Running {
  @Test
  void readsOfOutputThatStallHoldEightChunksAndNoOtherUsersUp() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n", "cpu=2");
    Api ann = admin.as("ann", "user");
    Api bob = admin.as("bob", "user");
    ann.submit("{command: x}");
    bob.submit("{command: x}");
    agent.launch();
    agent.launch();
    try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 250; i++) {
        readers.execute(() -> ann.get("/v1/jobs/1/logs?stream=stdout"));
      }
      eventually(
          () ->
              agent.reads.size() == 8
                  && admin.metrics().get("candor_requests_overloaded_total") > 0);
      agent.reads.clear();

      CompletableFuture<Api.Answer> other =
          CompletableFuture.supplyAsync(() -> bob.get("/v1/jobs/2/logs?stream=stdout"), readers);
      ServerMessage.ReadOutput read = ScriptedAgent.next(agent.reads);
      assertThat(read.id().job()).isEqualTo(2);
      agent.send(new AgentMessage.Output(read.request(), "aGkK", null));
      assertThat(other.join().text()).isEqualTo("hi\n");
      agent.breakConnection();
    }
  }

  @Test
  void amongManyQueuesOnlyThoseInUseHaveSeries() {
    int before = admin.metrics().size();
    admin.configure(
        IntStream.range(0, 10_000)
            .mapToObj(queue -> "q" + queue + ": {}")
            .collect(Collectors.joining(",", "queues: {", "}")));
    admin.submit("{command: x, queue: q9999}");

    Map<String, Double> metrics = admin.metrics();
    assertThat(metrics.keySet())
        .filteredOn(name -> name.contains("queue=\"q"))
        .hasSize(2)
        .allMatch(name -> name.contains("q9999"));
    assertThat(metrics).hasSizeLessThan(before + 500);
  }

  @Test
  void whatGroupsShareIsStoredOnce() throws SQLException {
    String large = "v".repeat(50_000);
    String groups =
        IntStream.range(0, 64)
            .mapToObj(group -> "g%1$s: {env: {OWN: x%1$s}}".formatted(group))
            .collect(Collectors.joining(","));
    JobView job =
        admin.submit(
            "{command: [x, %1$s], env: {A: %1$s, OWN: y}, groups: {%2$s}}"
                .formatted(large, groups));

    restart();

    assertThat(admin.job("1").groups()).isEqualTo(job.groups());
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + data.resolve("candor.db"));
        ResultSet size =
            store.createStatement().executeQuery("SELECT length(definition) FROM jobs")) {
      assertThat(size.getInt(1)).isBetween(100_000, 125_000);
    }
  }

  @Test
  void aListOfLargeJobsComesInPartsAndADenseFileIsRefused() {
    for (int job = 0; job < 3; job++) {
      admin.submit("{command: [x, %s]}".formatted("v".repeat(3 << 20)));
    }

    assertThat(admin.get("/v1/jobs").json().path("next").asString()).isEqualTo("2");
    assertThat(admin.get("/v1/jobs?cursor=2").items(JobView.class))
        .extracting(JobView::id)
        .containsExactly("1");
    assertThat(
            admin.post("/v1/jobs", "command: [" + "a,".repeat(500_000) + "]").problem(400).detail())
        .contains("limit of 500000 values");
  }
}
