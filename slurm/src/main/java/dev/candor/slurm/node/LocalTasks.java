package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import dev.candor.slurm.mpi.PmixServer;
import dev.candor.slurm.process.Environments;
import dev.candor.slurm.process.Kill;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the tasks of a step on this node. */
public final class LocalTasks implements StepNode {
  /**
   * A task takes the signals that an srun in the background ignores, and dies with us. It keeps its
   * id through these programs, and bash keeps its variables.
   */
  private static final List<String> WRAPPER =
      List.of(
          "env",
          "--default-signal=INT,QUIT",
          "setpriv",
          "--pdeathsig",
          "KILL",
          "--",
          "/bin/bash",
          "-pc");

  private static final String BECOME = "export SLURM_TASK_PID=$$; exec -a \"$0\" \"$@\"";

  /** Slurm's exit code for a program that cannot be run is the errno. */
  private static final int NO_SUCH_FILE = 2;

  private static final int NO_PERMISSION = 13;

  private final NodePlan plan;
  private final Map<String, String> own;
  private final NodeEvents events;
  private final boolean terminal;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final List<OutputStream> inputs = new CopyOnWriteArrayList<>();
  private final List<OutputPump> pumps = new ArrayList<>();
  private final Map<String, OutputStream> files = new HashMap<>();
  private final CountDownLatch started = new CountDownLatch(1);
  private volatile boolean killed;
  private volatile boolean lostOutput;

  /**
   * The variables are this process's.
   *
   * @param terminal whether a task that inherits our streams is to have them for its terminal
   */
  public LocalTasks(NodePlan plan, Map<String, String> own, NodeEvents events, boolean terminal) {
    this.plan = plan;
    this.own = own;
    this.events = events;
    this.terminal = terminal;
  }

  /** Returns once all have ended. They die with the calling thread. */
  public void run() throws IOException, InterruptedException {
    Reaper reaper = new Reaper();
    BlockingQueue<int[]> exits = new LinkedBlockingQueue<>();
    for (NodePlan.Rank rank : plan.ranks()) {
      var _ = start(rank).thenAccept(code -> exits.add(new int[] {rank.id(), code}));
      reaper.guard(processes.stream().map(process -> -process.pid()).toList());
    }
    started.countDown();
    if (killed) {
      signal("KILL");
    }
    for (int left = plan.ranks().size(); left > 0; left--) {
      int[] exit = exits.take();
      if (left == 1) {
        reaper.guard(groups());
        reaper.reap();
        finish();
      }
      events.exited(exit[0], lostOutput ? Math.max(1, exit[1]) : exit[1]);
    }
    events.done();
  }

  private void finish() throws IOException, InterruptedException {
    for (OutputPump pump : pumps) {
      pump.finish();
    }
    for (OutputStream file : files.values()) {
      file.close();
    }
  }

  private CompletableFuture<Integer> start(NodePlan.Rank rank)
      throws IOException, InterruptedException {
    String name = rank.command().getFirst();
    Path folder = Path.of(plan.folder());
    try {
      Map<String, String> env = environment(rank);
      if (!Files.isDirectory(folder)) {
        return failed("couldn't chdir to `" + folder + "': No such file or directory", 1);
      }
      Path program = Environments.findProgram(name, env, folder).orElse(null);
      if (program == null) {
        boolean exists = Files.exists(folder.resolve(name));
        return failed(
            "execve(): " + name + (exists ? ": Permission denied" : ": No such file or directory"),
            exists ? NO_PERMISSION : NO_SUCH_FILE);
      }
      boolean onTerminal = terminal && rank.stdin().equals(NodePlan.INHERITED);
      ProcessBuilder builder =
          new ProcessBuilder(
                  Stream.of(
                          onTerminal ? List.<String>of() : List.of("setsid"),
                          WRAPPER,
                          List.of(plan.limits() + BECOME, name, program.toString()),
                          rank.command().subList(1, rank.command().size()))
                      .flatMap(List::stream)
                      .toList())
              .directory(folder.toFile());
      Environments.replace(builder, env);
      return connect(rank, builder).onExit().thenApply(Process::exitValue);
    } catch (IOException fault) {
      return failed("task " + rank.id() + " cannot start: " + FileErrors.describe(fault), 1);
    }
  }

  private CompletableFuture<Integer> failed(String cause, int code) throws IOException {
    complain(cause);
    return CompletableFuture.completedFuture(code);
  }

  private void complain(String cause) throws IOException {
    events.output(true, ("slurmstepd: error: " + Words.printable(cause) + "\n").getBytes(UTF_8));
  }

  private Map<String, String> environment(NodePlan.Rank rank)
      throws IOException, InterruptedException {
    Map<String, String> env = new HashMap<>(own);
    env.keySet()
        .removeIf(
            name -> !NodePlan.isNodes(name, own) || name.matches("CANDOR_BATCH_(ENTERED|SCRIPT)"));
    env.putAll(plan.env());
    env.putAll(rank.env());
    // The script may have changed its own CUDA_VISIBLE_DEVICES.
    List<String> devices =
        List.of(
            own.getOrDefault("CANDOR_BATCH_GPUS", own.getOrDefault("CUDA_VISIBLE_DEVICES", ""))
                .split(",", -1));
    env.put(
        "CUDA_VISIBLE_DEVICES",
        rank.gpus().stream().map(devices::get).collect(Collectors.joining(",")));
    if (!rank.gpus().isEmpty()) {
      env.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
      env.put(
          "SLURM_STEP_GPUS",
          plan.ranks().stream()
              .flatMap(each -> each.gpus().stream())
              .distinct()
              .sorted()
              .map(devices::get)
              .collect(Collectors.joining(",")));
    }
    String pmix = plan.pmix();
    if (pmix != null) {
      env.putAll(
          PmixServer.awaitVariables(
              Path.of(own.getOrDefault("CANDOR_SCRATCH", ""), "slurm"),
              pmix,
              rank.id(),
              () -> !killed));
    }
    return env;
  }

  private Process connect(NodePlan.Rank rank, ProcessBuilder builder) throws IOException {
    builder.redirectInput(
        switch (rank.stdin()) {
          case NodePlan.SRUN -> ProcessBuilder.Redirect.PIPE;
          case NodePlan.INHERITED -> ProcessBuilder.Redirect.INHERIT;
          default -> ProcessBuilder.Redirect.from(new File(rank.stdin()));
        });
    builder.redirectOutput(redirect(rank.stdout())).redirectError(redirect(rank.stderr()));
    OutputPump.Sink stdout = sink(rank.stdout(), false);
    OutputPump.Sink stderr = sink(rank.stderr(), true);
    // In one pipe, its two streams keep their order.
    boolean together = rank.stdout().startsWith("/") && rank.stdout().equals(rank.stderr());
    Process process = builder.redirectErrorStream(together).start();
    processes.add(process);
    if (rank.stdin().equals(NodePlan.SRUN)) {
      inputs.add(process.getOutputStream());
    }
    pump(rank, process.getInputStream(), stdout);
    pump(rank, process.getErrorStream(), together ? null : stderr);
    return process;
  }

  private static ProcessBuilder.Redirect redirect(String stream) {
    return switch (stream) {
      case NodePlan.INHERITED -> ProcessBuilder.Redirect.INHERIT;
      case NodePlan.NOWHERE -> ProcessBuilder.Redirect.DISCARD;
      default -> ProcessBuilder.Redirect.PIPE;
    };
  }

  private OutputPump.@Nullable Sink sink(String stream, boolean stderr) throws IOException {
    if (!redirect(stream).equals(ProcessBuilder.Redirect.PIPE)) {
      return null;
    }
    if (stream.equals(NodePlan.SRUN)) {
      return bytes -> events.output(stderr, bytes);
    }
    if (!files.containsKey(stream)) {
      files.put(stream, open(Path.of(stream), plan.append()));
    }
    return requireNonNull(files.get(stream))::write;
  }

  /** Every write goes to the file's end, whoever else writes there. */
  public static OutputStream open(Path file, boolean append) throws IOException {
    Path folder = Objects.requireNonNullElse(file.getParent(), file);
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    if (!append) {
      Files.newOutputStream(file).close();
    }
    return new FileOutputStream(file.toFile(), true);
  }

  private void pump(NodePlan.Rank rank, InputStream from, OutputPump.@Nullable Sink to) {
    if (to != null) {
      String label =
          plan.labelWidth() == 0
              ? ""
              : " ".repeat(plan.labelWidth() - Integer.toString(rank.id()).length())
                  + rank.id()
                  + ": ";
      pumps.add(
          new OutputPump(
              from,
              to,
              label,
              plan.unbuffered(),
              fault -> {
                lostOutput = true;
                try {
                  complain(
                      "the output of task " + rank.id() + " is lost: " + FileErrors.cause(fault));
                } catch (IOException _) {
                  // srun itself has gone.
                }
              }));
    }
  }

  @Override
  public OutputStream stdin() {
    return new Broadcast(
        () -> {
          try {
            started.await();
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          }
          return inputs;
        });
  }

  /** Once a task has been reaped, its id can go to a stranger, unless its group lives on. */
  private List<Long> groups() {
    return processes.stream()
        .filter(process -> process.isAlive() || ProcessHandle.of(process.pid()).isEmpty())
        .map(process -> -process.pid())
        .toList();
  }

  @Override
  public void signal(String name) {
    killed |= name.equals("KILL");
    // A task has no group if it is on our terminal, or has only just been started.
    Stream<Long> single =
        processes.stream()
            .filter(process -> process.isAlive() && (terminal || name.equals("KILL")))
            .map(Process::pid);
    Kill.send(name, Stream.concat(groups().stream(), single).toList());
  }
}
