package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.cgroup.MemoryUse;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.gpu.GpuMeter;
import dev.candor.agent.keeper.Ending;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an attempt uses. Its cgroup outlasts its processes, so even the quickest end is no race. */
final class StatisticsHook implements Hook {
  private static final Logger LOG = LoggerFactory.getLogger(StatisticsHook.class);

  private final AtomicBoolean warned = new AtomicBoolean();

  private final GpuMeter gpus;

  StatisticsHook(GpuMeter gpus) {
    this.gpus = gpus;
  }

  @Override
  public void prepare(Plan plan) {
    gpus.begin(plan.launch.id(), plan.launch.devices());
  }

  @Override
  public void release(AttemptId id, Cgroup cgroup) {
    gpus.end(id);
  }

  Usage measure(Entry.Accepted attempt) {
    return gpus.addTo(measureCgroup(attempt), attempt.id());
  }

  private Usage measureCgroup(Entry.Accepted attempt) {
    try {
      Cgroup cgroup = Cgroup.of(attempt.cgroup());
      Counters counters = cgroup.read();
      Long memory = cgroup.memory(false).map(MemoryUse::needed).orElse(null);
      return new Usage(counters.cpuSeconds(), memory, memory, counters.throttledSeconds());
    } catch (IOException e) {
      // The keeper may have seen the end, but only this agent removes the cgroup.
      warn(attempt.id(), FileErrors.describe(e));
      return Usage.UNMEASURED;
    }
  }

  @Override
  public Outcome conclude(Entry.Accepted attempt, Ending ending, Outcome outcome) {
    if (ending.unmeasured() != null) {
      warn(attempt.id(), Words.printable(ending.unmeasured()));
    }
    if (outcome.termination() == Termination.LAUNCH_FAILED) {
      return outcome;
    }
    Double cpuSeconds = ending.counters().cpuSeconds();
    // The time of a container's client is not the task's.
    if (cpuSeconds == null && ending.exit() != null && !attempt.container()) {
      cpuSeconds = ending.exit().cpuSeconds();
    }
    Usage usage =
        new Usage(
            cpuSeconds,
            ending.counters().peakMemoryBytes(),
            null,
            ending.counters().throttledSeconds());
    return outcome.withUsage(gpus.addTo(usage, attempt.id(), ending.at()));
  }

  private void warn(AttemptId id, String cause) {
    if (!warned.getAndSet(true)) {
      LOG.warn(
          "cannot measure attempt {} ({}); such use shows as not measured, with no further warning",
          id,
          cause);
    }
  }
}
