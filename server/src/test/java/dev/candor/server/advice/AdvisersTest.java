package dev.candor.server.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.resource.Resources;
import dev.candor.server.Running;
import dev.candor.server.lead.Leadership;
import dev.candor.server.loop.AgentHello;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Store;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdvisersTest {
  @Test
  void withEveryPlaceTakenOnlyASmallClusterGetsForecastsAndSchedulingGoesOn(@TempDir Path folder) {
    try (Store store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry());
        DecisionLoop loop =
            new DecisionLoop(
                store,
                new Leadership(store, null, new ClusterClock(Clocks.SYSTEM)),
                List.of(),
                new ClusterClock(Clocks.SYSTEM))) {
      loop.start();
      Advisers advisers = new Advisers(loop, 1);
      CompletableFuture<Boolean> begun = new CompletableFuture<>();
      CompletableFuture<DryRunView> finish = new CompletableFuture<>();
      CompletableFuture<DryRunView> slow =
          CompletableFuture.supplyAsync(
              () ->
                  advisers.dryRun(
                      JobNaming.LOCAL,
                      () -> false,
                      _ -> {
                        begun.complete(true);
                        return finish.join();
                      }),
              Thread.ofPlatform()::start);
      assertThat(begun).succeedsWithin(Running.PATIENCE);
      List<JobSpec> specs = JobFile.parse("{command: x, count: 2, time_limit: 1h}").jobs();
      Submitter ann = new Submitter("ann", false, null);

      NodeSpec node =
          new NodeSpec("n", Resources.parse("cpu=1"), new TreeMap<>(), "here", NodeAbilities.ALL);
      AgentLink link = deafLink();

      loop.ask(
          Commands.hello(
              link,
              new AgentHello(
                  null,
                  "identity",
                  node,
                  List.of(),
                  true,
                  AgentMessage.VERSION,
                  new AgentHello.Way(false, null, false))));
      loop.ask(Commands.submit(specs, ann, null, Map.of(), _ -> Optional.empty()));
      WhyView why = advisers.why(1, JobNaming.LOCAL).orElseThrow();
      DryRunView hurried =
          advisers.dryRun(
              JobNaming.LOCAL, () -> false, adviser -> adviser.submit(specs, ann, Map.of()));

      assertThat(why.reason()).isEqualTo(WaitReason.RESOURCES);
      assertThat(why.estimatedStart()).isNotNull();
      List<JobSpec> many = JobFile.parse("jobs: [" + "{command: x},".repeat(1_000) + "]").jobs();
      loop.ask(Commands.submit(many, ann, null, Map.of(), _ -> Optional.empty()));
      assertThat(advisers.why(1, JobNaming.LOCAL).orElseThrow().forecastMessage())
          .contains("more computing");
      assertThat(hurried.jobs()).extracting(DryRunView.Start::queue).containsExactly("default");
      finish.complete(hurried);
      assertThat(slow).succeedsWithin(Running.PATIENCE);
      Running.eventually(
          () -> advisers.why(1, JobNaming.LOCAL).orElseThrow().estimatedStart() != null);
    }
  }

  private static AgentLink deafLink() {
    return new AgentLink() {
      @Override
      public boolean isClosing() {
        return false;
      }

      @Override
      public void send(ServerMessage message) {}

      @Override
      public void close() {}
    };
  }
}
