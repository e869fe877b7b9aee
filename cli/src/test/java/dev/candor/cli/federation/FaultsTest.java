package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Keepers;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Two routers and three clusters as processes, with real tasks, while each kind of part is killed.
 */
class FaultsTest {
  private static final int JOBS = 1_000;
  private static final String TOKEN = "secret";
  private static final List<String> CLUSTERS = List.of("east", "north", "west");

  @TempDir Path folder;
  private final Map<String, CandorProcess> processes = new HashMap<>();
  private final Map<Integer, String> ids = new ConcurrentHashMap<>();
  private final Semaphore atOnce = new Semaphore(8, true);
  private final List<Thread> users = new ArrayList<>();

  /** As told in the answers of the router that is never killed. */
  private final AtomicLong storeFailures = new AtomicLong();

  private final AtomicLong jobCallFailures = new AtomicLong();
  private long listFailures;

  private PrivatePostgres postgres;
  private String database;
  private Http steady;
  private volatile Http doomed;

  @AfterEach
  void stop() {
    users.forEach(Thread::interrupt);
    processes.values().forEach(CandorProcess::kill);
    Keepers.awaitGone(folder);
    Optional.ofNullable(postgres).ifPresent(PrivatePostgres::close);
  }

  @Test
  void eachJobRunsOnceAndEveryFailedCallIsCounted() throws IOException {
    postgres = PrivatePostgres.start();
    database = postgres.newDatabase();
    Stream.concat(Stream.of("steady", "doomed"), CLUSTERS.stream()).forEach(this::start);
    steady = reach("steady");
    doomed = reach("doomed");
    CLUSTERS.forEach(cluster -> processes.get(cluster).awaitOutput("ready"));

    submitUpTo(500);
    awaitAccepted(150);
    processes.get("doomed").kill();
    awaitAccepted(300);
    processes.get("east").kill();
    start("doomed");
    await("east's loss", () -> missing().contains("cluster east is lost"));
    doomed = reach("doomed");

    submitUpTo(600);
    await("the jobs since", () -> IntStream.range(500, 600).allMatch(ids::containsKey));
    assertThat(IntStream.range(500, 600).mapToObj(ids::get))
        .noneMatch(id -> id.startsWith("east-"));
    start("east");
    await("east's return", () -> missing().isEmpty());

    submitUpTo(JOBS);
    awaitAccepted(750);
    postgres.kill();
    Http west = reach("west");
    String local = west.submit("local", "command: 'true'").id();
    assertThat(west.get("/v1/jobs/" + local + "?wait=60s").text())
        .contains("\"state\":\"succeeded\"");
    await(
        "a failed heartbeat",
        () ->
            west.metric("candor_store_call_seconds_count", "federation", "failure") > 0
                && storeFailures.get() > 0);
    postgres.restart();

    awaitAccepted(JOBS);
    await(
        "the end of all jobs",
        () ->
            list("?state=waiting,running")
                .filter(page -> page.path("items").isEmpty() && !page.path("partial").asBoolean())
                .isPresent());
    assertThat(Files.readAllLines(folder.resolve("ran")).stream().sorted().toList())
        .isEqualTo(
            ids.entrySet().stream()
                .map(job -> job.getKey() + " " + job.getValue())
                .sorted()
                .toList());
    assertThat(list("?limit=10000").orElseThrow().path("items"))
        .hasSize(JOBS + 1)
        .allMatch(job -> job.path("state").asString().equals("succeeded"));
    checkCounts();
    assertThat(west.metric("candor_store_call_seconds_count", "cluster", "failure")).isZero();
  }

  private void checkCounts() {
    // Where the cluster has answered, the user gets that answer, and only the log tells of the
    // store.
    long unrecorded =
        processes
            .get("steady")
            .err()
            .lines()
            .filter(line -> line.contains("was not recorded"))
            .count();
    assertThat(steady.metric("candor_store_call_seconds_count", "store=\"federation\"", "failure"))
        .isEqualTo(storeFailures.get() + unrecorded);
    String calls = "candor_cluster_call_seconds_count";
    assertThat(steady.metric(calls, "\"list\"", "failure")).isEqualTo(listFailures).isPositive();
    assertThat(
            steady.metric(calls, "\"submit\"", "failure")
                + steady.metric(calls, "\"read\"", "failure"))
        .isEqualTo(jobCallFailures.get());
    assertThat(steady.metric(calls, "east", "\"offer\"", "failure")).isPositive();
    processes.values().forEach(process -> assertThat(process.err()).doesNotContain("ERROR"));
  }

  private void start(String name) {
    List<String> words =
        new ArrayList<>(
            CLUSTERS.contains(name)
                ? List.of(
                    "up",
                    "--cluster",
                    name,
                    "--resources",
                    "cpu=" + 2 * (1 + CLUSTERS.indexOf(name)))
                : List.of("router"));
    Collections.addAll(words, "--federation", database, "--data", name, "--listen", "127.0.0.1:0");
    Map<String, String> variables = new HashMap<>(postgres.environment());
    variables.put("CANDOR_ADMIN_TOKEN", TOKEN);
    processes.put(name, CandorProcess.start(folder, variables, words.toArray(String[]::new)));
  }

  private Http reach(String name) {
    processes.get(name).awaitOutput("ing on http");
    Matcher address = Pattern.compile("ing on (http[^,]+),").matcher(processes.get(name).err());
    assertThat(address.find()).isTrue();
    return new Http(URI.create(address.group(1)), TOKEN);
  }

  private void submitUpTo(int count) {
    IntStream.range(users.size(), count)
        .forEach(job -> users.add(Thread.startVirtualThread(() -> submit(job))));
  }

  /** Tries one router after the other, under one key. */
  private void submit(int job) {
    String file = "command: echo %s $CANDOR_JOB >> %s".formatted(job, folder.resolve("ran"));
    for (int turn = job; !Thread.currentThread().isInterrupted(); turn++) {
      atOnce.acquireUninterruptibly();
      try {
        Http.Answer answer =
            turn % 2 == 0
                ? counted(steady.submit("job " + job, file))
                : doomed.submit("job " + job, file);
        if (answer.status() / 100 == 2) {
          ids.put(job, answer.id());
          return;
        }
        LockSupport.parkNanos(Duration.ofMillis(answer.status() == 0 ? 0 : 50).toNanos());
      } finally {
        atOnce.release();
      }
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }

  private Http.Answer counted(Http.Answer answer) {
    String detail = answer.status() >= 400 ? answer.json().path("detail").asString() : "";
    if (detail.startsWith("the database is unavailable")
        || detail.contains("could not read its store")) {
      storeFailures.incrementAndGet();
    } else if (detail.matches("cluster \\w+ (does not|cannot) answer.*")) {
      jobCallFailures.incrementAndGet();
    }
    return answer;
  }

  private Optional<JsonNode> list(String query) {
    Http.Answer answer = counted(steady.get("/v1/jobs" + query));
    listFailures +=
        answer
            .json()
            .path("missing")
            .valueStream()
            .filter(cluster -> !cluster.path("message").asString().contains("is lost"))
            .count();
    return Optional.of(answer.json()).filter(_ -> answer.status() == 200);
  }

  private String missing() {
    return String.join(
        "; ", list("?limit=1").orElseThrow().path("missing").findValuesAsString("message"));
  }

  private void awaitAccepted(int count) {
    await(count + " jobs", () -> ids.size() >= count);
  }

  private void await(String what, BooleanSupplier condition) {
    CandorProcess.await(() -> what + ", with " + ids.size() + " accepted", condition);
  }
}
