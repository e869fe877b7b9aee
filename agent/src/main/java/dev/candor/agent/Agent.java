package dev.candor.agent;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.attempt.AccountPolicy;
import dev.candor.agent.attempt.Attempts;
import dev.candor.agent.attempt.Environment;
import dev.candor.agent.attempt.Launcher;
import dev.candor.agent.attempt.Recovery;
import dev.candor.agent.disk.Causes;
import dev.candor.agent.disk.DataFolder;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.disk.Pruner;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.link.Link;
import dev.candor.agent.link.Servers;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Supervisor;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers this machine to a server, and runs the attempts that it sends. */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
  private static final Duration LONGEST_GRACE = Duration.ofSeconds(3);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);
  private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(3);

  /** To be closed, the last first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final CompletableFuture<Boolean> connected = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile @Nullable String refusal;

  private Agent() {}

  /**
   * Returns at once, and connects in the background for as long as it takes.
   *
   * @throws AgentFailure if the options, the data folder or this system will not do
   */
  public static Agent start(AgentOptions options) {
    if (!Supervisor.isSupported()) {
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
          "cannot use the data folder (" + Causes.of(e) + "); give another with --data");
    }
  }

  private synchronized void assemble(AgentOptions options) throws IOException {
    options.limits().check();
    NodeSpec node = Machine.describe(options);
    Servers servers = own(new Servers(options.servers(), options.token(), options.tls()));
    DataFolder data =
        own(
            DataFolder.lock(options.data())
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "another agent is using the data folder %s; stop it, or give another folder with --data"
                                .formatted(options.data()))));
    Journal journal = own(new Journal(data.path()));
    Outputs outputs = new Outputs(data.path());
    ScratchSpace scratch = own(new ScratchSpace(data.path()));
    Recovery.run(journal, scratch);

    Loop loop = own(new Loop("agent"));
    Supervisor supervisor = own(new Supervisor(loop));
    var policy = new AccountPolicy(Account.current(), options.anyUser(), Account::named);
    var environment = new Environment(node.name(), System.getenv());
    Launcher launcher =
        own(new Launcher(policy, environment, journal, outputs, scratch, supervisor));
    Attempts attempts = new Attempts(loop, journal, outputs, launcher, supervisor);
    own(new Pruner(loop, journal, outputs, scratch));
    Link link = own(new Link(loop, servers, data, node, attempts, outputs, new Verdicts()));
    parts.push(() -> stopTasks(loop, attempts, link));
    loop.post(link::start);
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private static void stopTasks(Loop loop, Attempts attempts, Link link) {
    loop.post(() -> attempts.shutDown(LONGEST_GRACE.toMillis()));
    loop.await(STOP_PATIENCE, () -> !attempts.anyIsLive());
    loop.await(COMMIT_PATIENCE, () -> !attempts.awaitsCommit() || !link.isConnected());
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

  /** Ends the agent as a service's stop or restart should. */
  public void detach() {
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
      Thread.ofPlatform().name("agent-close").start(Agent.this::close);
    }
  }
}
