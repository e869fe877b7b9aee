package dev.candor.bench.micro;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One task's end and the next one's placement, on 5,000 nodes, with a pass for every thousand. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 4, time = 2)
@Fork(
    value = 1,
    jvmArgs = {"-Xms1g", "-XX:+UseParallelGC", "-XX:+UseCompactObjectHeaders"})
public class Turnover {
  private static final int NODES = 5_000;
  private static final int RUNNING = 20_000;
  private static final int TASKS = 1_000;
  private static final Outcome DONE = Outcome.of(Termination.SUCCEEDED, "done");

  /** With GPUs, each placement is scored by what it leaves unusable. */
  @Param({"0", "0.5"})
  public String gpu = "0";

  private final Scheduler scheduler = new Scheduler(LiveState.empty(Config.parse("{}")), 0, 0);
  private final Deque<AttemptId> running = new ArrayDeque<>();
  private List<JobSpec> array = List.of();

  @Setup
  public void fill() {
    Resources offer = Resources.parse("cpu=32,memory=128Gi" + (gpu.equals("0") ? "" : ",gpu=8"));
    for (int node = 0; node < NODES; node++) {
      scheduler.nodeConnected(
          new NodeSpec("n" + node, offer, new TreeMap<>(), "n" + node, NodeAbilities.ALL), 0);
    }
    array =
        JobFile.parse(
                "{command: [work], count: %d, resources: {cpu: 2, memory: 4Gi, gpu: %s}}"
                    .formatted(TASKS, gpu))
            .jobs();
    while (running.size() < RUNNING) {
      startArray();
    }
  }

  @Benchmark
  @OperationsPerInvocation(TASKS)
  public void endAndPlace() {
    for (int task = 0; task < TASKS; task++) {
      scheduler.attemptEnded(running.removeFirst(), DONE, 0, 0);
    }
    startArray();
  }

  private void startArray() {
    scheduler.submit(array, new Submitter("bench", false, null), Map.of(), 0);
    for (Event event : scheduler.pass(0)) {
      if (event instanceof Event.AttemptStarted start) {
        running.add(start.attempt().id());
      }
    }
  }
}
