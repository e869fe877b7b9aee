package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.Agent;
import dev.candor.agent.AgentOptions;
import dev.candor.agent.Isolation;
import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.disk.Trees;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** One real server for all tests, with a real agent "n1" of two cores. */
abstract class Cluster {
  static final String MARKUP =
      "<img src=x onerror=alert(1)>\"'&amp;</pre><script>alert(2)</script>";

  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String CONFIG =
      "{preemption: {rules: [priority], after: 1s}, queues: {default: {}, lab: {guarantee: {cpu: 1}, max: {cpu: 2}}, grant: {user_budget: {hours: {gpu: 10}, per: week}}}}";

  static Path folder;
  static Server server;
  static CandorClient admin;

  @BeforeAll
  static void startOnce() throws Exception {
    if (server != null) {
      return;
    }
    folder = Files.createTempDirectory("candor-web");
    server = Server.start(options(folder.resolve("server"), null, null));
    admin = new CandorClient(server.address(), server.adminToken());
    admin.applyConfig(CONFIG);
    Agent agent =
        agent(
            server.address(),
            server.adminToken(),
            folder.resolve("agent"),
            SSLContext.getDefault());
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  agent.close();
                  server.close();
                  try {
                    Trees.delete(folder);
                  } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                  }
                }));
    assertThat(agent.awaitConnected(PATIENCE)).isTrue();
  }

  @AfterEach
  void leaveTheNodeIdle() {
    admin.resume("n1");
    JobFilter live = JobFilter.ALL.states(List.of(JobState.WAITING, JobState.RUNNING));
    admin.jobs(live).all().value().items().forEach(job -> admin.cancel(job.id()));
    await("all jobs to end", () -> admin.jobs(live).all().value().items().isEmpty());
  }

  static Agent agent(URI address, String token, Path data, SSLContext trust) throws Exception {
    return Agent.start(
        new AgentOptions(
            List.of(address),
            token,
            data,
            "n1",
            Resources.parse("cpu=2,memory=4Gi"),
            new TreeMap<>(Map.of("note", MARKUP)),
            null,
            trust,
            true,
            AgentLimits.DEFAULT,
            ClientSetup.NONE,
            CheckOptions.DEFAULT,
            Isolation.DEFAULT));
  }

  static ServerOptions options(Path data, String token, SharedStore shared) {
    return new ServerOptions(data, "127.0.0.1", 0, null, null, null, false, token, shared);
  }

  static String submit(String fields) {
    return admin.submit("{" + fields + "}", null).value().getFirst().id();
  }

  static JobState state(String job) {
    return admin.job(job).value().state();
  }

  static String token(String user, Role role) {
    return admin.createToken(user, role).value().token();
  }

  static String json(String text) {
    return Json.MAPPER.writeValueAsString(text);
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for " + what).isPositive();
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }
}
