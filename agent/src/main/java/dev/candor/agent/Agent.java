package dev.candor.agent;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.attempt.CheckedSetup;
import dev.candor.agent.attempt.Health;
import dev.candor.agent.attempt.Keepers;
import dev.candor.agent.attempt.Pruner;
import dev.candor.agent.attempt.StepStarter;
import dev.candor.agent.cgroup.CgroupTree;
import dev.candor.agent.check.Check;
import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.check.Checks;
import dev.candor.agent.check.Epilog;
import dev.candor.agent.check.FolderCheck;
import dev.candor.agent.check.HealthCheck;
import dev.candor.agent.check.Prolog;
import dev.candor.agent.container.Containers;
import dev.candor.agent.cores.CoreBinder;
import dev.candor.agent.disk.DataFolder;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.disk.TemporaryFolders;
import dev.candor.agent.gpu.GpuCheck;
import dev.candor.agent.gpu.GpuMeter;
import dev.candor.agent.gpu.Gpus;
import dev.candor.agent.hook.AccessHook;
import dev.candor.agent.hook.AccountPolicy;
import dev.candor.agent.hook.Hooks;
import dev.candor.agent.hook.NodeContext;
import dev.candor.agent.link.Link;
import dev.candor.agent.link.OutputReader;
import dev.candor.agent.link.Servers;
import dev.candor.agent.loop.ClockWatch;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.loop.NodeTime;
import dev.candor.agent.process.Linux;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers this machine to a server, and runs the attempts that it sends. */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
  private static final Duration LONGEST_GRACE = Duration.ofSeconds(3);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);
  private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(3);
  private static final int COPY_ROUNDS = 10;
  private static final Duration GOODBYE_PATIENCE = Duration.ofSeconds(1);

  /** To be closed, the last first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final CompletableFuture<Boolean> connected = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile @Nullable String refusal;
  private boolean detaching;

  private Agent() {}

  /**
   * Returns at once, and connects in the background for as long as it takes.
   *
   * @throws AgentFailure if the options, the data folder or this system will not do
   */
  public static Agent start(AgentOptions options) {
    if (!Linux.isSupported()) {
      throw new AgentFailure(
          "an agent needs Linux 5.3 or later with glibc 2.34 or later, on amd64 or arm64");
    }
    Agent agent = new Agent();
    try {
      agent.assemble(options);
      return agent;
    } catch (IllegalArgumentException e) {
      agent.close();
      throw new AgentFailure(requireNonNull(e.getMessage()));
    } catch (IOException e) {
      agent.close();
      throw new AgentFailure(
          "cannot use the data folder (" + FileErrors.describe(e) + "); give another with --data");
    }
  }

  private synchronized void assemble(AgentOptions options) throws IOException {
    options.limits().check();
    options.checks().check();
    Servers servers = own(new Servers(options.servers(), options.token(), options.tls()));
    DataFolder data = own(lock(options.data()));
    // First, while this process is alone in its cgroup.
    CgroupTree cgroups =
        own(
            new CgroupTree(
                Path.of("/proc/self"),
                ProcessHandle.current().pid(),
                "candor-" + data.tag(),
                System.getenv(),
                options.isolation().bindCores()));
    Loop loop = new Loop("agent", NodeTime.origin(data.path()));
    Keepers keeper = own(new Keepers(data.path(), loop));
    Journal journal = own(new Journal(data.path()));
    ScratchSpace scratch = own(new ScratchSpace(data.path()));
    own(loop);
    Outputs outputs = new Outputs(data.path());
    Gpus gpus = Gpus.detect(System.getenv(), options.resources());
    Containers containers = Containers.detect(data.path(), System.getenv());
    Set<AttemptId> left = uncommitted(journal);
    containers.cleanUpExcept(left);
    if (options.isolation().fenceGpus() && gpus.canBeFenced()) {
      cgroups.claimDevices();
    }
    NodeSpec node = Machine.describe(options, gpus, cgroups, containers);

    var policy = AccountPolicy.of(options.anyUser());
    var site =
        new NodeContext(
            node.name(),
            policy,
            options.limits(),
            scratch,
            own(TemporaryFolders.of(System.getenv("TMPDIR"), data.identity(), policy.agent())),
            outputs,
            cgroups.root(),
            Machine.heldBack(node) ? node.resources().get(Resources.MEMORY) : 0,
            options.isolation().bindCores()
                ? Optional.of(CoreBinder.of(cgroups.root(), node.resources(), data.path(), left))
                : Optional.empty(),
            gpus,
            own(new GpuMeter(gpus, data.path(), left, loop::millis)),
            containers,
            new AccessHook(options.servers(), options.client(), node.name(), data.identity()));
    Hooks hooks = own(new Hooks(site, journal, loop));
    Pruner pruner =
        own(
            new Pruner(
                loop, journal, outputs, scratch, Pruner.Bounds.of(options.limits().keptBytes())));
    CheckedSetup setup = checked(options.checks(), site, hooks, data.path(), left, loop);
    Health health = new Health(loop, Files.getFileStore(data.path()), setup.checks());
    Attempts attempts = new Attempts(loop, journal, setup, keeper, pruner::keep, health);
    OutputReader reader = own(new OutputReader(outputs));
    Link link =
        new Link(
            loop,
            servers,
            data,
            node,
            attempts,
            reader,
            new StepStarter(attempts, hooks, keeper)::start,
            new SplittableRandom(),
            new Verdicts());
    begin(loop, attempts, link, reader);
  }

  private CheckedSetup checked(
      CheckOptions options,
      NodeContext site,
      Hooks hooks,
      Path data,
      Set<AttemptId> left,
      Loop loop)
      throws IOException {
    Map<String, String> environment = System.getenv();
    Optional<Prolog> prolog = Prolog.of(options, site.node(), environment);
    Optional<Epilog> epilog = Epilog.of(options, data, left, environment);
    List<Check> all = new ArrayList<>();
    all.add(new FolderCheck(options, Path.of("/proc/self/mountinfo"), environment));
    GpuCheck.of(site.gpus(), options.timeout()).ifPresent(all::add);
    HealthCheck.of(options, site.node(), environment).ifPresent(all::add);
    prolog.ifPresent(all::add);
    epilog.ifPresent(all::add);
    Checks checks = own(new Checks(loop, options.interval(), all));
    return new CheckedSetup(hooks, checks, prolog, epilog, site.node(), site.gpus());
  }

  private void begin(Loop loop, Attempts attempts, Link link, OutputReader reader) {
    parts.push(() -> sayGoodbye(loop, link));
    parts.push(
        () -> {
          if (detaching) {
            leaveTasks(loop, attempts, link, reader);
          } else {
            stopTasks(loop, attempts, link, reader);
          }
        });
    ClockWatch.begin(loop);
    loop.post(() -> attempts.recover(link::start));
  }

  private static Set<AttemptId> uncommitted(Journal journal) {
    return journal.entries().stream()
        .filter(entry -> !(entry instanceof Entry.Committed))
        .map(Entry::id)
        .collect(Collectors.toSet());
  }

  private static DataFolder lock(Path data) throws IOException {
    return DataFolder.lock(data)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "another agent is using the data folder %s; stop it, or give another folder with --data"
                        .formatted(data)));
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private static void sayGoodbye(Loop loop, Link link) {
    AtomicBoolean said = new AtomicBoolean();
    loop.post(
        () -> {
          var _ = link.sayGoodbye().whenComplete((_, _) -> said.set(true));
        });
    loop.await(GOODBYE_PATIENCE, said::get);
    loop.post(link::leave);
  }

  private static void stopTasks(Loop loop, Attempts attempts, Link link, OutputReader reader) {
    loop.post(() -> attempts.shutDown(LONGEST_GRACE.toMillis()));
    loop.await(STOP_PATIENCE, () -> attempts.liveCount() == 0 && attempts.isSteady());
    awaitCommits(loop, reader, () -> !attempts.awaitsCommit() || !link.isConnected());
  }

  /**
   * The server copies an attempt's output before it confirms the result, which may take a while.
   */
  private static void awaitCommits(Loop loop, OutputReader reader, BooleanSupplier done) {
    long before = -1;
    for (int round = 0; round < COPY_ROUNDS && reader.requests() > before; round++) {
      before = reader.requests();
      loop.await(COMMIT_PATIENCE, done);
    }
  }

  private static void leaveTasks(Loop loop, Attempts attempts, Link link, OutputReader reader) {
    loop.post(attempts::takeNoMore);
    awaitCommits(
        loop,
        reader,
        () -> attempts.isSteady() && (!attempts.awaitsCommit() || !link.isConnected()));
    loop.post(
        () -> {
          if (attempts.liveCount() > 0) {
            LOG.info(
                "the agent stops, and leaves {} running for its next start to find",
                Words.count(attempts.liveCount(), "task"));
            link.leave();
          }
        });
  }

  /**
   * Whether a server has welcomed the node within this time.
   *
   * @throws AgentFailure if it has refused the agent for good
   */
  public boolean awaitConnected(Duration limit) {
    boolean welcomed =
        connected.copy().completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS).join();
    throwIfRefused();
    return welcomed;
  }

  /**
   * Blocks until the agent is closed.
   *
   * @throws AgentFailure if it closed itself because the server refused it for good
   */
  public void awaitEnd() {
    ended.join();
    throwIfRefused();
  }

  private void throwIfRefused() {
    String sentence = refusal;
    if (sentence != null) {
      throw new AgentFailure(sentence);
    }
  }

  /**
   * Ends the agent, and leaves its tasks to the keeper until the next one starts on this folder. If
   * there are none, the node goes down at once, as with {@link #close}.
   */
  public synchronized void detach() {
    detaching = true;
    close();
  }

  /** Stops every task within a few seconds, and reports that if the server is there. */
  @Override
  public synchronized void close() {
    // An interrupt is often why the caller closes, and must not cut the work short.
    boolean interrupted = Thread.interrupted();
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("the agent did not shut down cleanly: {}", Words.printable(e.toString()));
      }
    }
    connected.complete(false);
    ended.complete(true);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Verdicts implements Link.Listener {
    @Override
    public void welcomed() {
      connected.complete(true);
    }

    @Override
    public void refused(String sentence) {
      refusal = sentence;
      // A slip in the token or the address at a restart must not cost the tasks.
      Thread.ofPlatform()
          .name("agent-close")
          .start(connected.isDone() ? Agent.this::close : Agent.this::detach);
    }
  }
}
