package dev.candor.bench.micro;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What one command and its pass cost on 10,000 full nodes. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 3)
@Measurement(iterations = 4, time = 2)
@Fork(
    value = 1,
    jvmArgs = {"-Xms4g", "-Xmx4g", "-XX:+UseParallelGC", "-XX:+UseCompactObjectHeaders"})
public class DeepBacklog {
  private static final int NODES = 10_000;

  @Param({"100000", "1000000"})
  public int waiting;

  private Backlog backlog = new Backlog(0, 0);

  @Setup
  public void fill() {
    backlog = new Backlog(NODES, waiting);
  }

  @Benchmark
  public int submitAndCancel() {
    return backlog.submitAndCancel();
  }

  @Benchmark
  public int endOne() {
    return backlog.endOne();
  }
}
