package dev.candor.faults.parsers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.hook.Conclusions;
import dev.candor.agent.keeper.KeptRecords;
import dev.candor.importers.slurm.SacctLog;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Json;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.agents.AgentTalk;
import dev.candor.simulator.scenario.SwfLog;
import dev.candor.slurm.request.BatchScript;
import dev.candor.slurm.request.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Each reader of text that we wrote. Whatever it is given, it refuses in its own way, or gives
 * something that the code behind it can use. Anything else that is thrown is a fault.
 */
enum Parser {
  JOB,
  CONFIG,
  AGENT,
  KEEPER,
  SBATCH,
  SWF,
  SACCT;

  private static final Submitter ANN = new Submitter("ann", false, "/home/ann");

  /** Returns whether the input was taken. */
  boolean read(byte[] input, Path scratch) throws IOException {
    try {
      switch (this) {
        case JOB -> schedule(Config.parse("{}"), JobFile.parse(Document.decode(input)).jobs());
        case CONFIG -> configure(Config.parse(Document.decode(input)));
        case AGENT -> {
          return AgentTalk.hold(Document.decode(input));
        }
        case KEEPER ->
            KeptRecords.endings(Files.write(scratch.resolve("records"), input))
                .forEach(Conclusions::check);
        case SBATCH ->
            JobFile.parse(
                BatchScript.translate(
                        Document.decode(input),
                        List.of("job.sh"),
                        List.of(),
                        Invocation.detached(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)),
                        false)
                    .yaml());
        case SWF -> SwfLog.read(Files.write(scratch.resolve("log.swf"), input));
        case SACCT -> SacctLog.parse(Document.decode(input)).peak();
      }
      return true;
    } catch (InvalidInput refusal) {
      assertThat(refusal.getMessage()).isNotBlank().doesNotContain("\n", "\033");
      return false;
    }
  }

  private static void configure(Config config) {
    config
        .allQueues()
        .filter(queue -> queue.queues().isEmpty())
        .limit(3)
        .forEach(
            leaf ->
                schedule(
                    config,
                    JobFile.parse(
                            Json.MAPPER.writeValueAsString(
                                Map.of("command", "x", "count", 9, "queue", leaf.path())))
                        .jobs()));
  }

  private static void schedule(Config config, List<JobSpec> jobs) {
    Scheduler scheduler = new Scheduler(LiveState.empty(config), 1, 1L << 40);
    scheduler.nodeConnected(
        new NodeSpec(
            "n",
            Resources.parse("cpu=2,memory=8Gi,gpu=2,licence=4"),
            new TreeMap<>(Map.of("rack", "a")),
            "n",
            NodeAbilities.ALL),
        0);
    try {
      scheduler.submit(jobs, ANN, Map.of(), 0);
    } catch (Refusal _) {
      return;
    }
    scheduler.pass(0);
    Inspector inspector = scheduler.inspect(0);
    Json.MAPPER.writeValueAsString(List.of(inspector.why(1, JobNaming.LOCAL), inspector.queues()));
    inspector.attemptsOn("n").stream()
        .limit(3)
        .forEach(live -> Json.MAPPER.writeValueAsString(inspector.launch(live.attempt().id())));
  }
}
