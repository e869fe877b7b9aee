package dev.candor.slurm.step;

import static java.util.Objects.requireNonNull;

import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.node.Broadcast;
import dev.candor.slurm.node.Doorway;
import dev.candor.slurm.node.LocalTasks;
import dev.candor.slurm.node.NodeEvents;
import dev.candor.slurm.node.NodePlan;
import dev.candor.slurm.node.RemoteTasks;
import dev.candor.slurm.node.StepNode;
import dev.candor.slurm.process.Environments;
import dev.candor.slurm.process.ShellLimits;
import dev.candor.slurm.request.Interactive;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one step, from its job's first node. */
final class StepRun {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
  private static final int BACKLOG = 4_096;

  private final Session session;
  private final Allocation allocation;
  private final Options options;
  private final Path folder;
  private final StepRequest request;

  StepRun(Session session, Allocation allocation, Options options) {
    this.session = session;
    this.allocation = allocation;
    this.options = options;
    folder = session.folder().resolve(options.text("chdir").orElse(""));
    request =
        new StepRequest(
            allocation,
            options,
            session.env(),
            session.folder(),
            new StepNeeds(session, allocation).unsuitable(options));
  }

  int run() throws IOException, InterruptedException {
    try (Ledger ledger = new Ledger(allocation)) {
      StepLayout layout = awaitRoom(ledger);
      StepVariables variables = new StepVariables(allocation, request, layout, ledger.step());
      if (options.has("pty") && layout.parts().getFirst().node() > 0) {
        return onTerminalElsewhere(variables);
      }
      StepWatch watch = new StepWatch(session, options, allocation.id() + "." + ledger.step());
      watch.takeSignals();
      List<List<String>> commands =
          options.has("multi-prog")
              ? MultiProg.commands(options.operands(), session.folder(), layout.tasks())
              : Collections.nCopies(layout.tasks(), options.operands());
      InetAddress address =
          allocation.addressFor(layout.parts().stream().map(StepLayout.Part::node).toList());
      boolean alone = layout.tasks() == 1 && layout.parts().getFirst().node() == 0;
      try (StepStreams streams =
              new StepStreams(session, options, folder, variables.symbols(session.env()), alone);
          SignalPipe _ = SignalPipe.open(allocation.spool(), ledger.step(), watch::signal);
          StepMpi mpi =
              new StepMpi(
                  session,
                  options,
                  variables,
                  address,
                  watch,
                  commands.stream().map(List::getFirst).distinct().toList());
          Doorway doorway =
              layout.parts().getLast().node() == 0
                  ? null
                  : new Doorway(listen(address), address.getHostAddress())) {
        start(plans(variables, commands, streams, mpi), layout, streams, watch, doorway);
        return watch.await();
      }
    }
  }

  /** A node may be known by an address that is not on any interface of its own. */
  static ServerSocket listen(InetAddress address) throws IOException {
    return new ServerSocket(0, BACKLOG, address.isLoopbackAddress() ? address : null);
  }

  private StepLayout awaitRoom(Ledger ledger) throws IOException, InterruptedException {
    long began = System.nanoTime();
    for (int tries = 0; ; tries++) {
      Optional<StepLayout> layout = ledger.tryToHold(request);
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      if (layout.isPresent()) {
        remark(tries > 0, "Step created for job " + allocation.id());
        return layout.get();
      }
      if (options
          .find("immediate")
          .map(Interactive::patience)
          .filter(patience -> patience.compareTo(waited) < 0)
          .isPresent()) {
        throw allocation.unable("Requested nodes are busy");
      }
      remark(
          tries == 0,
          "Job %s step creation temporarily disabled, retrying (Requested nodes are busy)"
              .formatted(allocation.id()));
      Thread.sleep(
          Math.clamp(waited.toMillis() / 10, SHORTEST_PAUSE.toMillis(), LONGEST_PAUSE.toMillis()));
    }
  }

  private void remark(boolean due, String text) {
    if (due && !options.has("quiet")) {
      session.tell("srun: " + text);
    }
  }

  private List<NodePlan> plans(
      StepVariables variables, List<List<String>> commands, StepStreams streams, StepMpi mpi) {
    Map<String, String> common = variables.common(session.env(), options);
    // With --export=NONE the program is still looked for where the caller would.
    Function<List<String>, List<String>> located =
        command ->
            common.containsKey("PATH")
                ? command
                : Stream.concat(
                        Stream.of(
                            Environments.findProgram(command.getFirst(), session.env(), folder)
                                .map(Path::toString)
                                .orElse(command.getFirst())),
                        command.stream().skip(1))
                    .toList();
    String limits = ShellLimits.script(session.inheritance(false));
    List<NodePlan> plans = new ArrayList<>();
    for (StepLayout.Part part : variables.layout().parts()) {
      int nodeId = plans.size();
      String node = allocation.nodes().get(part.node());
      List<NodePlan.Rank> ranks = new ArrayList<>();
      for (int rank : part.ranks()) {
        Map<String, String> env = variables.ofTask(nodeId, ranks.size());
        env.putAll(variables.threads(nodeId, session.env(), common));
        env.putAll(mpi.variables(rank));
        ranks.add(
            new NodePlan.Rank(
                rank,
                located.apply(commands.get(rank)),
                env,
                request.gpusOf(part, ranks.size()),
                streams.route("input", rank, nodeId, node),
                streams.route("output", rank, nodeId, node),
                streams.route("error", rank, nodeId, node)));
      }
      plans.add(
          new NodePlan(
              node,
              allocation.id() + "." + variables.step(),
              ranks,
              common,
              folder.toString(),
              limits,
              options.has("label") ? Integer.toString(commands.size() - 1).length() : 0,
              options.has("unbuffered"),
              streams.appends(),
              mpi.pmixName()));
    }
    return plans;
  }

  private void start(
      List<NodePlan> plans,
      StepLayout layout,
      StepStreams streams,
      StepWatch watch,
      @Nullable Doorway doorway) {
    InputStream input = streams.input();
    List<StepNode> readers = new ArrayList<>();
    for (int index = 0; index < plans.size(); index++) {
      NodePlan plan = plans.get(index);
      int member = layout.parts().get(index).node();
      NodeEvents events = watch.eventsOf(plan.node(), streams);
      StepNode node =
          member == 0
              ? new LocalTasks(
                  plan, session.env(), events, options.has("pty") && session.hasTerminal())
              : new RemoteTasks(requireNonNull(doorway), plan, events);
      watch.add(node);
      if (plan.ranks().stream().anyMatch(rank -> rank.stdin().equals(NodePlan.SRUN))) {
        readers.add(node);
      }
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  switch (node) {
                    case LocalTasks local -> local.run();
                    case RemoteTasks remote -> remote.run(session, allocation.job(), member);
                  }
                } catch (IOException | InterruptedException | RuntimeException fault) {
                  watch.lost(plan.node(), String.valueOf(fault.getMessage()));
                }
              });
    }
    if (!readers.isEmpty()) {
      Thread.ofPlatform().daemon().start(() -> feed(input, readers));
    }
  }

  private static void feed(InputStream input, List<StepNode> readers) {
    List<OutputStream> streams = new CopyOnWriteArrayList<>();
    for (StepNode reader : readers) {
      try {
        streams.add(reader.stdin());
      } catch (IOException _) {
        // The node is lost, which ends the step.
      }
    }
    Broadcast.feed(input, new Broadcast(() -> streams));
  }

  /** Only a step of Candor's has a terminal on another node. */
  private int onTerminalElsewhere(StepVariables variables) throws InterruptedException {
    StepLayout.Part part = variables.layout().parts().getFirst();
    if (variables.layout().tasks() > 1
        || request.gpusOf(part, 0).size() < allocation.gpus().get(part.node())) {
      throw options
          .find("pty")
          .orElseThrow()
          .refused(
              "on another node than the job's first, it is for one task with all of the job's GPUs there; add -n1");
    }
    Map<String, String> env = variables.common(session.env(), options);
    env.putAll(variables.threads(0, session.env(), env));
    env.putAll(variables.ofTask(0, 0));
    // The other node's task has its own.
    env.keySet().removeIf(name -> name.startsWith("CANDOR_"));
    return new Entrance(session)
        .run(
            allocation.job(),
            part.node(),
            Entrance.asCaller(session, folder, options.operands()),
            env,
            session.hasTerminal());
  }
}
