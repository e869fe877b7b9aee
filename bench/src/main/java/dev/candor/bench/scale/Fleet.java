package dev.candor.bench.scale;

import dev.candor.cli.command.Failure;
import dev.candor.model.node.NodeSpec;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The simulated agents, each on a virtual thread with a connection of its own. */
final class Fleet implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final URI server;
  private final String token;
  private final List<SimulatedAgent> agents;
  private final List<Thread> threads;
  private final Random random = new Random(1);
  private final AtomicLong slowestAnswer = new AtomicLong();
  private volatile long changedAt = System.nanoTime();
  private volatile @Nullable String refusal;

  Fleet(URI server, String token, List<NodeSpec> nodes) {
    this.server = server;
    this.token = token;
    agents = nodes.stream().map(node -> new SimulatedAgent(this, node)).toList();
    threads = agents.stream().map(agent -> Thread.startVirtualThread(agent::run)).toList();
  }

  URI server() {
    return server;
  }

  String token() {
    return token;
  }

  /** How long to spread the agents' dialling over: a millisecond for each, up to a limit. */
  long spreadMillis() {
    return Math.clamp(agents.size(), 100, 5_000);
  }

  void refused(String sentence) {
    refusal = sentence;
  }

  /** A report has been answered, this long after it was sent. */
  void answered(long millis) {
    slowestAnswer.accumulateAndGet(millis, Math::max);
  }

  /** An attempt has been launched or stopped. */
  void changed() {
    changedAt = System.nanoTime();
  }

  boolean isWelcomed() {
    if (refusal != null) {
      throw new Failure("a simulated agent was refused: " + refusal);
    }
    return agents.stream().allMatch(SimulatedAgent::isWelcomed);
  }

  /** Whether nothing has been launched or stopped for this long. */
  boolean isStillFor(Duration time) {
    return System.nanoTime() - changedAt > time.toNanos();
  }

  int running() {
    return agents.stream().mapToInt(SimulatedAgent::running).sum();
  }

  /** The longest that a report has waited for its answer since this was last asked, in ms. */
  long takeSlowestAnswer() {
    return slowestAnswer.getAndSet(0);
  }

  /** Has a task on some node succeed, and waits until the server has committed that. */
  void endOneTask() {
    int first = random.nextInt(agents.size());
    CompletableFuture<Boolean> committed =
        IntStream.range(first, first + agents.size())
            .mapToObj(index -> agents.get(index % agents.size()).succeed())
            .flatMap(Optional::stream)
            .findFirst()
            .orElseThrow(() -> new Failure("no task is running"));
    if (!committed.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS).join()) {
      throw new Failure("the server did not commit the end of a task");
    }
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
  }
}
