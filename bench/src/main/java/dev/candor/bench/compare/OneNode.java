package dev.candor.bench.compare;

import static java.util.Objects.requireNonNull;

import dev.candor.bench.report.Samples;
import dev.candor.bench.rig.Cost;
import dev.candor.bench.rig.Daemon;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A server and one agent, put through the steps of {@code peers/end_to_end.py}. */
final class OneNode {
  private static final String NODE = "node1";
  private static final int SUBMITTERS = 8;
  private static final JobFilter LIVE =
      JobFilter.ALL.states(
          Stream.of(JobState.values()).filter(state -> !state.hasEnded()).toList());

  private final Rig rig;
  private final Workload workload;
  private final Daemon server;
  private final Daemon agent;
  private final CandorClient client;

  /** Resident sizes in MiB. */
  record Memory(double server, double agentAndKeeper) {}

  /** Returns once it has been idle for three seconds. */
  OneNode(Rig rig, Workload workload, Map<String, String> serverVariables, String... serverFlags)
      throws IOException {
    this.rig = rig;
    this.workload = workload;
    server = rig.startServer(serverVariables, serverFlags);
    agent = rig.startAgent(NODE, "cpu=" + workload.slots);
    client = rig.client();
    pause(Duration.ofSeconds(3));
  }

  Memory memory() {
    return new Memory(
        server.cost().residentMib(),
        agent.cost().residentMib() + keeper().mapToDouble(Cost::residentMib).sum());
  }

  /** With its death watch, the only child that it has while no task runs. */
  private Stream<Cost> keeper() {
    Cost keeper = rig.keeperOf(NODE);
    return Stream.concat(
        Stream.of(keeper),
        ProcessHandle.of(keeper.pid()).stream()
            .flatMap(ProcessHandle::children)
            .map(child -> new Cost(child.pid())));
  }

  /** Milliseconds from calling submit until the task reads the clock, for each single job. */
  Samples startDelays() throws IOException {
    Samples delays = new Samples();
    for (int i = 0; i < workload.singles; i++) {
      pause(Duration.ofSeconds(i).dividedBy(workload.singles));
      long submitted = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
      awaitSuccess(submit(List.of("/bin/sh", "-c", "date +%s%N > stamp"), 1));
      long started = Long.parseLong(Files.readString(rig.folder().resolve("stamp")).strip());
      delays.add((started - submitted) / 1e6);
    }
    pause(Duration.ofSeconds(1));
    return delays;
  }

  Burst array() {
    return burst(() -> awaitSuccess(submit(List.of("/bin/true"), workload.tasks)));
  }

  /** A job for each task, from a few clients at once. */
  Burst separateJobs() {
    Burst burst =
        burst(
            () -> {
              awaitSuccess(submitSeparately().getLast());
              server.await("the last jobs", () -> isEmpty(LIVE));
            });
    if (!isEmpty(JobFilter.ALL.states(List.of(JobState.FAILED, JobState.CANCELLED)))) {
      throw new Failure("jobs failed under Candor, so its figures are void");
    }
    return burst;
  }

  private List<String> submitSeparately() {
    try (ExecutorService clients = Executors.newFixedThreadPool(SUBMITTERS)) {
      List<CompletableFuture<String>> ids =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(() -> submit(List.of("/bin/true"), 1), clients))
              .limit(workload.tasks)
              .toList();
      return ids.stream().map(CompletableFuture::join).toList();
    }
  }

  private boolean isEmpty(JobFilter filter) {
    return client.jobs(filter).page(1, null).value().items().isEmpty();
  }

  private Burst burst(Runnable work) {
    long linesBefore = logLines();
    SequencedMap<String, Double> before = cpuSeconds();
    long start = System.nanoTime();
    work.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    SequencedMap<String, Double> cpu = cpuSeconds();
    cpu.replaceAll(
        (name, after) -> 1_000 * (after - requireNonNull(before.get(name))) / workload.tasks);
    return new Burst(workload.tasks / seconds, cpu, logLines() - linesBefore);
  }

  private SequencedMap<String, Double> cpuSeconds() {
    SequencedMap<String, Double> seconds = new LinkedHashMap<>();
    seconds.put("server", server.cost().cpuSeconds());
    seconds.put("agent", agent.cost().cpuSeconds());
    seconds.put("keeper and task", keeper().mapToDouble(Cost::cpuSeconds).sum());
    return seconds;
  }

  private long logLines() {
    return server.log().lines().count() + agent.log().lines().count();
  }

  /** Each task takes a slot and 32 MiB, as under Nomad. */
  private String submit(List<String> command, int count) {
    String file =
        "{\"command\": %s, \"count\": %s, \"resources\": {\"cpu\": 1, \"memory\": \"32Mi\"}}"
            .formatted(Json.MAPPER.writeValueAsString(command), count);
    return client.submit(file, rig.folder()).value().getFirst().id();
  }

  private void awaitSuccess(String id) {
    TaskCounts before = null;
    while (true) {
      JobView job = client.awaitJob(id, Duration.ofMinutes(1)).value();
      if (job.state() == JobState.SUCCEEDED) {
        return;
      }
      if (job.state().hasEnded() || job.tasks().equals(before)) {
        throw new Failure(
            "a job did not succeed under Candor: "
                + Objects.requireNonNullElse(job.message(), "it got no further in a minute"));
      }
      before = job.tasks();
    }
  }

  private static void pause(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }
}
