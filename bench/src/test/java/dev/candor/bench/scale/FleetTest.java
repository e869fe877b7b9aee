package dev.candor.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** The benchmark's figures mean something only if the server takes its agents for real ones. */
class FleetTest {
  @TempDir Path folder;

  private Server start(int port) {
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
    return Server.start(
        new ServerOptions(folder, "127.0.0.1", port, null, null, null, false, null, null));
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).isBefore(deadline);
      Thread.sleep(20);
    }
  }

  @Test
  void agentsRunAndEndTasksAndKeepThemThroughARestart() throws Exception {
    Server server = start(0);
    CandorClient client = new CandorClient(server.address(), server.adminToken());
    try (Fleet fleet = new Fleet(server.address(), server.adminToken(), Demand.nodes(5))) {
      await(fleet::isWelcomed);
      // So many that one node's report needs the longest kind of frame.
      String job =
          client
              .submit("{command: x, count: 9000, resources: {cpu: 0.04}}", null)
              .value()
              .getFirst()
              .id();
      await(() -> fleet.running() == 4_800);

      server.close();
      await(() -> !fleet.isWelcomed());
      server = start(server.address().getPort());
      await(fleet::isWelcomed);
      fleet.endOneTask();

      assertThat(client.job(job).value().terminations())
          .containsExactly(entry(Termination.SUCCEEDED, 1L));
      await(() -> fleet.running() == 4_800);
    } finally {
      server.close();
    }
  }

  @Test
  void usersFillTheBacklogWithAsManyShapesAsTheyClaim() {
    try (Server server = start(0)) {
      CandorClient client = new CandorClient(server.address(), server.adminToken());
      client.applyConfig(Demand.config(1));
      Users users = new Users(server.address(), server.adminToken(), 7);
      users.fill(700);

      List<JobView> jobs = client.jobs(JobFilter.ALL).all().value().items();
      assertThat(jobs).hasSize(700).anyMatch(JobView::gang);
      assertThat(jobs.stream().map(FleetTest::shape).distinct())
          .hasSize(users.shapes())
          .hasSize(7 * Demand.SHAPES_PER_USER);
    }
  }

  private static List<Object> shape(JobView job) {
    JobView.Group group = job.groups().getFirst();
    return List.of(job.user(), job.queue(), group.resources(), group.count());
  }
}
