package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.client.JobFilter;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Real servers and agents, whose wall clocks libfaketime sets while they run. */
class ClockTest {
  @TempDir Path folder;

  /** The variables under which a process reads the offset of its clock from this file. */
  private Map<String, String> faked(String file) throws IOException {
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    Path library = Path.of("/usr/lib", machine + "-linux-gnu", "faketime/libfaketimeMT.so.1");
    Needs.that(Files.exists(library), "Debian's libfaketime");
    set(file, "+0");
    return Map.of(
        "LD_PRELOAD", library.toString(),
        "FAKETIME_TIMESTAMP_FILE", folder.resolve(file).toString(),
        "FAKETIME_CACHE_DURATION", "1",
        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
        "FAKETIME_FORCE_MONOTONIC_FIX", "0",
        "NO_FAKE_STAT", "1");
  }

  private void set(String file, String offset) throws IOException {
    Files.move(
        Files.writeString(folder.resolve("next"), offset),
        folder.resolve(file),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static void awaitLine(ProcessCluster cluster, String text) {
    cluster.await(
        text,
        () ->
            cluster.client().nodes().all() != null
                && cluster.log().stream().anyMatch(line -> line.contains(text)));
  }

  private String startJob(ProcessCluster cluster) throws IOException {
    Files.deleteIfExists(folder.resolve("go"));
    String job = cluster.submit("command: until test -e go; do sleep 0.1; done");
    cluster.await("a start", () -> !cluster.attempts(job).isEmpty());
    return job;
  }

  private AttemptView finish(ProcessCluster cluster, String job) throws IOException {
    Files.writeString(folder.resolve("go"), "");
    cluster.awaitEnd(job);
    return cluster.attempts(job).getFirst();
  }

  private static void assertTimeGoesOn(ProcessCluster cluster, Instant began) {
    String job =
        cluster.submit("{command: 'test $CANDOR_ATTEMPT = 2', retries: 1, retry_delay: 1s}");
    JobView retried = cluster.awaitEnd(job);
    assertThat(retried.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(retried.startedAt().until(retried.endedAt()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    Instant soon = Instant.now().plusSeconds(2);
    assertThat(cluster.client().jobs(JobFilter.ALL).all().value().items())
        .allSatisfy(
            each ->
                assertThat(List.of(each.submittedAt(), each.endedAt()))
                    .allMatch(at -> at.isAfter(began) && at.isBefore(soon)));
    JsonNode total = Json.MAPPER.readTree(cluster.cli().out("usage", "--json")).path("all");
    assertThat(total.path("attempts").asInt()).isEqualTo(Integer.parseInt(job) + 1);
    assertThat(total.path("asked").path("cpu").asDouble())
        .isBetween(0.0, 2.0 * began.until(soon).toSeconds());
  }

  @Test
  void stepsOfTheServerAndTheNodeChangeNoDurationAndEachIsLoggedOnce() throws IOException {
    Instant began = Instant.now();
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.writeConfig("retention: 30d");
      cluster.startServer(faked("server.offset"));
      ProcessCluster.connected(cluster.spawnAgent(cluster.address(), faked("node.offset"), "n", 2));
      String job = startJob(cluster);

      set("server.offset", "+730d");
      set("node.offset", "-400d");
      awaitLine(cluster, "server's clock has stepped 730d ahead");
      awaitLine(cluster, "node's clock has stepped 400d back");
      AttemptView attempt = finish(cluster, job);
      assertThat(attempt.endedAt()).isAfter(began.plus(Duration.ofDays(730)));
      assertThat(attempt.startedAt().until(attempt.endedAt()))
          .isPositive()
          .isLessThan(began.until(Instant.now()));
      cluster.client().applyConfig("retention: 29d"); // It prunes at once.

      set("server.offset", "+0");
      awaitLine(cluster, "server's clock has stepped 730d back");
      assertTimeGoesOn(cluster, began);
      assertThat(cluster.log()).filteredOn(line -> line.matches(".*(WARN|ERROR).*")).hasSize(3);
    }
  }

  @Test
  void aStoreThatTheFirstReleaseLeftInTheFutureRecovers() throws Exception {
    Instant began = Instant.now();
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.writeConfig("{}");
      cluster.use(FirstRelease.build(folder));
      cluster.startServer(faked("server.offset"));
      CandorProcess agent = cluster.startAgent("n", 2);
      String job = startJob(cluster);
      set("server.offset", "+730d");
      Instant future = began.plus(Duration.ofDays(730));
      cluster.await(
          "the step",
          () -> cluster.client().usage(ReportFilter.ALL).value().until().isAfter(future));
      assertThat(finish(cluster, job).startedAt()).isBefore(future);
      agent.close();
      cluster.killServer();

      cluster.use(CandorProcess.Jvm.PRESENT);
      cluster.writeConfig("retention: 30d");
      cluster.restartServer();
      cluster.startAgent("n", 2);

      assertTimeGoesOn(cluster, began);
      assertThat(cluster.server().err()).containsOnlyOnce("WARN").contains("the store's time is 7");
    }
  }
}
