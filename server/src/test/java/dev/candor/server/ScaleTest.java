package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.WhyView;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobState;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.store.Store;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Small by default; {@code -Dcandor.jobs=100000} makes it a long run. */
class ScaleTest extends Running {
  private static final int NODES = 20;
  private static final int JOBS = Integer.getInteger("candor.jobs", 400);
  private static final int USERS = 10;
  private static final int JOBS_PER_FILE = 1_000;

  private record Footprint(long heapMebibytes, int threads, long descriptors) {}

  private final Logger log = (Logger) LoggerFactory.getLogger("dev.candor");

  /** The lines that a test catches would pass for a leak. */
  @BeforeEach
  void logWarningsOnly() {
    log.setLevel(Level.WARN);
  }

  @AfterEach
  void logAsBefore() {
    log.setLevel(Level.INFO);
  }

  @Test
  void whyIsAnsweredBehindADeepBacklogWhileJobsAreSubmitted() {
    storeNodes();
    admin.configure("node_timeout: 1d");
    List<Api> users =
        IntStream.range(0, USERS).mapToObj(user -> admin.as("u" + user, "user")).toList();
    Random random = new Random(1);
    // Each node takes one task. The rest are of ten users, four sizes and many time limits.
    int total = NODES + JOBS;
    int perFile = Math.min(JOBS_PER_FILE, total / USERS);
    for (int sent = 0; sent < total; sent += perFile) {
      users
          .get(sent / perFile % USERS)
          .post(
              "/v1/jobs",
              file(
                  Math.min(perFile, total - sent),
                  () ->
                      "{command: x, resources: {cpu: %s}, time_limit: %sm}"
                          .formatted(5 + random.nextInt(4), 60 + random.nextInt(600))))
          .json();
    }
    assertThat(admin.get("/v1/queues").items(QueueView.class).getFirst().waitingJobs())
        .isEqualTo(JOBS);

    for (int job : List.of(NODES + 1, total / 2, total)) {
      CompletableFuture<WhyView> why =
          CompletableFuture.supplyAsync(
              () -> admin.get("/v1/jobs/" + job + "/why").as(WhyView.class),
              Thread.ofPlatform()::start);
      do {
        users.getFirst().submit("{command: x, resources: {cpu: 5}, time_limit: 1h}");
      } while (!why.isDone());

      assertThat(why.join().nodes().values().stream().mapToInt(count -> count).sum())
          .isEqualTo(NODES);
    }
  }

  @Test
  void theServerLevelsOff() {
    ScriptedAgent agent = join(admin, "n1", "cpu=64");
    List<Footprint> quarters = new ArrayList<>();
    int perFile = Math.min(JOBS_PER_FILE, JOBS / 4);
    for (int done = perFile; done <= JOBS; done += perFile) {
      admin.post("/v1/jobs", file(perFile, () -> "{command: x}")).json();
      agent.succeed(perFile);
      assertThat(admin.awaitEnd(Integer.toString(done)).state()).isEqualTo(JobState.SUCCEEDED);
      agent.orders.clear();
      agent.committed.clear();
      if (done % (JOBS / 4) == 0) {
        quarters.add(footprint());
        // Only a run whose size was asked for is a measurement.
        if (System.getProperty("candor.jobs") != null) {
          System.out.println("after " + done + " jobs: " + quarters.getLast());
        }
      }
    }

    // The bounded memories of log lines and run times have filled by half of a full-size run.
    Footprint half = quarters.get(1);
    assertThat(quarters.getLast().heapMebibytes()).isLessThan(half.heapMebibytes() + 4);
    assertThat(quarters.getLast().threads()).isLessThan(half.threads() + 20);
    assertThat(quarters.getLast().descriptors()).isLessThan(half.descriptors() + 20);
  }

  /** Nodes that are up as far as the server knows, and have no agent. */
  private void storeNodes() {
    server.close();
    try (Store store = Stores.sqlite(data.resolve("candor.db"), new SimpleMeterRegistry())) {
      long now = System.currentTimeMillis();
      store.load(now);
      store.commit(
          IntStream.range(0, NODES)
              .mapToObj(
                  node ->
                      new NodeSpec(
                          "n" + node,
                          Resources.parse("cpu=8"),
                          new TreeMap<>(),
                          "127.0.0.1",
                          NodeAbilities.ALL))
              .<Event>map(
                  spec ->
                      new Event.NodeChanged(new Node(spec, true, false, null, null, now, "joined")))
              .toList(),
          List.of(),
          now);
    }
    start(options(null));
  }

  private static String file(int jobs, Supplier<String> job) {
    return Stream.generate(job).limit(jobs).collect(Collectors.joining("\n- ", "jobs:\n- ", ""));
  }

  private static Footprint footprint() {
    // The serial collector leaves dead objects in place in all but every fourth full collection.
    long heap = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      ManagementFactory.getMemoryMXBean().gc();
      heap = Math.min(heap, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return new Footprint(
        heap >> 20,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount());
  }
}
