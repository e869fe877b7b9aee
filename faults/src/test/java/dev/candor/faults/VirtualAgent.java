package dev.candor.faults;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.attempt.Health;
import dev.candor.agent.check.Checks;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.link.Dialer;
import dev.candor.agent.link.Link;
import dev.candor.agent.link.OutputReader;
import dev.candor.agent.link.Wire;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A machine whose agent is the real link, session, custody and results. */
final class VirtualAgent {
  final Host host;
  private final Stage stage;
  private final World world;
  private final NodeSpec spec;
  private final VirtualJournal journal = new VirtualJournal();
  private VirtualKeeper keeper;
  private int boots;
  private Program program;
  private Attempts attempts;

  VirtualAgent(Stage stage, String name) {
    this.stage = stage;
    this.world = stage.world();
    this.host = new Host(world, name);
    Resources offer = Resources.parse("cpu=" + world.dice.nextInt(2, 5));
    this.spec = new NodeSpec(name, offer, new TreeMap<>(), name, NodeAbilities.ALL);
    this.keeper = new VirtualKeeper(world, host, stage.audit());
    start();
  }

  private void start() {
    world.note(host.name, "the agent starts");
    program = new Program(world, host);
    attempts =
        new Attempts(
            program,
            journal,
            new VirtualHooks(world, program, journal, "boot " + boots),
            keeper.lineTo(program),
            _ -> {},
            new Health(program, new RoomyDisk(), new Checks(program, Duration.ZERO, List.of())));
    Link link =
        new Link(
            program,
            new Addresses(program),
            stage.agentFolder(),
            spec,
            attempts,
            unusedReader(),
            _ -> CompletableFuture.failedFuture(new LaunchFailure("a virtual task takes no step")),
            world.dice,
            new Verdicts());
    attempts.recover(link::start);
  }

  private OutputReader unusedReader() {
    try {
      return new OutputReader(new Outputs(stage.agentFolder().path()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void freeze(long millis) {
    program.freeze(millis);
  }

  void kill(long downMillis) {
    if (!program.isDead()) {
      program.kill();
      world.after(downMillis, this::start);
    }
  }

  void cutPower(long downMillis) {
    world.note(host.name, "FAULT: loses power");
    kill(downMillis);
    keeper.cutPower();
    journal.cutPower(world.dice);
    boots++;
    host.boot();
    keeper = new VirtualKeeper(world, host, stage.audit());
  }

  /** Nothing runs, and every result has been handed over. */
  boolean isAtRest() {
    return !program.isDead() && keeper.isIdle() && attempts.known().isEmpty();
  }

  private final class Addresses implements Dialer {
    private final Program owner;
    private final Set<AttemptId> told = new HashSet<>();

    Addresses(Program owner) {
      this.owner = owner;
    }

    @Override
    public List<URI> addresses() {
      return List.copyOf(stage.servers().keySet());
    }

    @Override
    public Wire dial(URI address, boolean leaderOnly, EventLoop loop, Wire.Listener listener) {
      return new VirtualSocket(
          stage, host, owner, listener, stage.servers().get(address), this::withDefect);
    }

    @Override
    public void ifRefused(URI address, EventLoop loop, Runnable step) {
      VirtualServer server = stage.servers().get(address);
      Network.Stream up = stage.network().new Stream(host, server.host, () -> {});
      Network.Stream down = stage.network().new Stream(server.host, host, () -> {});
      up.send(
          "a probe",
          () -> server.reach(_ -> {}, () -> down.send("a refusal", () -> owner.run(step))));
    }

    private AgentMessage withDefect(AgentMessage message) {
      if (stage.defect() == Defect.FORGOTTEN_RESULT
          && message instanceof AgentMessage.Report report) {
        List<AgentMessage.Ended> fresh =
            report.ended().stream().filter(ended -> told.add(ended.id())).toList();
        return new AgentMessage.Report(report.running(), fresh, report.fault(), report.stamp());
      }
      return message;
    }
  }

  private final class Verdicts implements Link.Listener {
    @Override
    public void welcomed() {}

    @Override
    public void refused(String sentence) {
      throw new Violation(Violation.Promise.NO_FAULT_OF_ITS_OWN, "%s gave up: %s", host, sentence);
    }
  }
}
