package dev.candor.agent.hook;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Start;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What the machine sets up around an attempt. The work may be slow, and answers on the loop. */
public interface AttemptSetup {
  /** Tells this run of the machine from those before it. */
  String boot();

  /** What must be in the journal before any hook runs, for a later agent to undo their work. */
  Entry.Accepted accept(Launch launch);

  /**
   * Prepares the attempt once its entry in the journal is durable. Otherwise a power cut could wipe
   * out all trace of it, and the server's repeated order would run it again.
   */
  void prepare(
      Launch launch,
      @Nullable Inheritance inheritance,
      Entry.Accepted attempt,
      long entry,
      Consumer<Start> ready,
      Consumer<Cause> failed);

  Usage measure(Entry.Accepted attempt);

  /** When the attempt last touched its checkpoint file, in milliseconds since 1970. */
  Optional<Long> checkpointAt(AttemptId id);

  void conclude(Entry.Accepted attempt, Ending ending, Consumer<Outcome> then);

  /** Undoes the preparation, and tells how many bytes the attempt leaves. */
  void release(AttemptId id, List<String> cgroup, boolean container, LongConsumer then);
}
