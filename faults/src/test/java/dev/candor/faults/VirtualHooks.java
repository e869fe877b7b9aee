package dev.candor.faults;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exports;
import dev.candor.agent.process.Limits;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Sets nothing up, but takes its time, so that an agent can die between any two stages. */
record VirtualHooks(World world, Program agent, VirtualJournal journal, String boot)
    implements AttemptSetup {
  private static final Path NOWHERE = Path.of("/");

  @Override
  public Entry.Accepted accept(Launch launch) {
    return new Entry.Accepted(launch.id(), boot, agent.millis(), 0, List.of(), false);
  }

  @Override
  public void prepare(
      Launch launch,
      Inheritance inheritance,
      Entry.Accepted attempt,
      long entry,
      Consumer<Start> ready,
      Consumer<Cause> failed) {
    later(
        () -> {
          journal.sync(entry);
          ready.accept(
              new Start(
                  launch.id().toString(),
                  new Command(launch.command(), Exports.NONE, "/", null, Limits.NONE, false),
                  "",
                  Cgroup.of(List.of()),
                  NOWHERE,
                  0,
                  launch.graceMillis(),
                  null,
                  Start.CutOff.valueOf(launch.onDisconnect().name()),
                  null,
                  null,
                  null,
                  false,
                  null));
        });
  }

  @Override
  public Usage measure(Entry.Accepted attempt) {
    return Usage.UNMEASURED;
  }

  @Override
  public Optional<Long> checkpointAt(AttemptId id) {
    return Optional.empty();
  }

  @Override
  public void conclude(Entry.Accepted attempt, Ending ending, Consumer<Outcome> then) {
    later(() -> then.accept(Outcome.of(VirtualKeeper.termination(ending), "as the keeper saw it")));
  }

  @Override
  public void release(AttemptId id, List<String> cgroup, boolean container, LongConsumer then) {
    later(() -> then.accept(0));
  }

  private void later(Runnable step) {
    agent.after(world.anyMillis(300), step);
  }
}
