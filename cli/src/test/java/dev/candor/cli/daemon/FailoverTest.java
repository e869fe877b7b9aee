package dev.candor.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Keepers;
import dev.candor.cli.connect.Retries;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.Tls;
import dev.candor.model.job.WaitReason;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two servers with TLS, PostgreSQL and an agent, each a process. It prints how long the standby
 * takes to serve a write; {@code -Dcandor.jobs} sets how many jobs are live meanwhile.
 */
class FailoverTest {
  private static final int JOBS = Integer.getInteger("candor.jobs", 100);
  private static final int JOBS_PER_FILE = 5_000;
  private static final String TOKEN = "token-for-the-test-of-failover";
  private static final String UNPLACEABLE = "{command: [x, '%d'], resources: {gpu: %d}}";

  private static final Retries PATIENTLY = new Retries(_ -> {}, CandorProcess.PATIENCE);

  @TempDir Path folder;

  private final Deque<CandorProcess> processes = new ArrayDeque<>();
  private final Map<String, String> env = new HashMap<>();

  private record Member(CandorProcess process, URI address) {}

  @AfterEach
  void stop() {
    processes.forEach(CandorProcess::close);
    Keepers.awaitGone(folder);
  }

  @Test
  void aTaskOutlivesAFrozenLeaderAndThenAKilledOne() throws Exception {
    PrivatePostgres postgres = PrivatePostgres.shared();
    String database = postgres.newDatabase();
    env.putAll(postgres.environment());
    env.putAll(Map.of("CANDOR_ADMIN_TOKEN", TOKEN, "CANDOR_TOKEN", TOKEN));
    certify();
    Member first = server("a", database);
    Member second = server("b", database);
    String both = first.address() + "," + second.address();
    Cli cli =
        new Cli(folder)
            .with("CANDOR_SERVER", both)
            .with("CANDOR_TOKEN", TOKEN)
            .with("CANDOR_CA_FILE", "cert.pem");
    start(
        "agent", "--server", both, "--ca-file", "cert.pem", "--data", "n1", "--resources", "cpu=1");
    String job = submit(first, "command: echo began >> ran; until [ -e done ]; do sleep 0.1; done");
    CandorProcess.await(() -> "the task", () -> Files.exists(folder.resolve("ran")));
    fill(second);

    first.process().signal("STOP");
    String held;
    try {
      held = awaitWrite("freeze", second);
      CandorProcess.await(() -> "a hold", () -> cli.run("hold", held).code() == 0);
    } finally {
      first.process().signal("CONT");
    }
    CandorClient woken = client(first);
    assertThat(PATIENTLY.ask(() -> woken.job(held)).value().waiting().reason())
        .isEqualTo(WaitReason.HELD);
    first.process().awaitOutput("this server stands by");

    second.process().kill();
    awaitWrite("kill", first);
    Files.createFile(folder.resolve("done"));

    cli.out("wait", job);
    assertThat(folder.resolve("ran")).hasContent("began");
    assertThat(woken.attempts(job, null, null).all().value().items()).hasSize(1);
    assertThat(woken.jobs(JobFilter.ALL).all().value().items()).hasSize(JOBS + 3);
    assertThat(first.process().err() + second.process().err())
        .doesNotContain("a fault in Candor", env.get("PGPASSWORD"));
  }

  private void fill(Member server) throws IOException, InterruptedException {
    for (int done = 0; done < JOBS; done += JOBS_PER_FILE) {
      submit(
          server,
          IntStream.range(done, Math.min(done + JOBS_PER_FILE, JOBS))
              .mapToObj(index -> UNPLACEABLE.formatted(index, 1 + index % 100))
              .collect(Collectors.joining(",\n", "jobs: [", "]")));
    }
  }

  /** Submits one job through the survivor alone, and gives its id. */
  private String awaitWrite(String fault, Member survivor)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    String job = submit(survivor, UNPLACEABLE.formatted(0, 1));
    // Only a run whose size was asked for is a measurement.
    if (System.getProperty("candor.jobs") != null) {
      System.out.printf(
          "first write after the %s, with %d live jobs: %d ms%n",
          fault, JOBS, Duration.ofNanos(System.nanoTime() - began).toMillis());
    }
    return job;
  }

  private String submit(Member server, String file) throws IOException, InterruptedException {
    CandorClient client = client(server);
    String key = UUID.randomUUID().toString();
    return PATIENTLY.ask(() -> client.submit(file, folder, key)).value().getFirst().id();
  }

  private CandorClient client(Member server) throws IOException {
    return new CandorClient(server.address(), TOKEN, Tls.trusting(folder.resolve("cert.pem")));
  }

  private Member server(String name, String database) throws IOException {
    CandorProcess process =
        start(
            "server",
            "--data",
            name,
            "--listen",
            "127.0.0.1:0",
            "--database",
            database,
            "--tls-cert",
            "cert.pem",
            "--tls-key",
            "key.pem");
    process.awaitOutput("listening on");
    return new Member(
        process, URI.create(Files.readString(folder.resolve(name).resolve("server.url")).strip()));
  }

  private CandorProcess start(String... arguments) {
    processes.push(CandorProcess.start(folder, env, arguments));
    return processes.peek();
  }

  private void certify() throws IOException, InterruptedException {
    String command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
            + " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
    assertThat(new ProcessBuilder(command.split(" ")).directory(folder.toFile()).start().waitFor())
        .isZero();
  }
}
