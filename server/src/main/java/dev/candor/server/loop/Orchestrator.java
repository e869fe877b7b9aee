package dev.candor.server.loop;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.event.Event;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.scheduler.Scheduler;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import dev.candor.store.StreamEnd;
import dev.candor.store.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A system whose nodes the server schedules for without agents: Kubernetes. */
public interface Orchestrator extends AutoCloseable {
  /** Why a node is down that was taken away on purpose, as autoscalers do all day. */
  String NODE_DELETED = "it was deleted from Kubernetes";

  /** Its part of the deciding thread's memory, from one load until that is dropped. */
  interface Mirror {
    /**
     * Tells the scheduler what has happened. It comes after a turn's requests, and before its pass.
     */
    void before(long now);

    /** Hears what was decided, and returns what to do once that is committed. */
    List<Runnable> after(List<Event> events, long now);

    /** When it needs a turn even if nothing happens. */
    OptionalLong nextTurn();

    /** An admin vouches that nothing runs on the node, if it is silent. */
    void giveUp(String node, String by, long now);
  }

  /** What an attempt wrote, to be read once. */
  @FunctionalInterface
  interface Log {
    /** At most so many of its last bytes. Empty if they are gone for good. */
    Optional<StreamEnd> end(int most) throws IOException;
  }

  /** Has the store keep the end of an attempt's log. */
  @FunctionalInterface
  interface LogKeeper {
    /** Completes once that is stored. */
    CompletableFuture<?> keep(AttemptId id, String node, Log log);
  }

  /**
   * Returns once it knows the present state, before the first load.
   *
   * @param folder its own, within the data folder
   * @param leads nothing may be changed outside unless this holds
   * @throws dev.candor.server.StartFailure with one sentence that says what to do
   */
  void start(DecisionLoop loop, Store store, Path folder, LogKeeper keeper, BooleanSupplier leads);

  Mirror mirror(Loaded loaded, Scheduler scheduler, Consumer<Write> writes);

  /** The last mirror is of no more use. */
  void dropped();

  /**
   * A part of what an attempt wrote, as an agent would give it, though it may go past the limit.
   * Empty if the attempt is an agent's.
   */
  Optional<AgentMessage.Output> readOutput(
      StoredAttempt attempt, OutputStreamName stream, long offset, int limit);

  /** How much an attempt has written. Empty if it is an agent's, or if only a read can tell. */
  OptionalLong outputLength(StoredAttempt attempt, OutputStreamName stream);

  /** Returns why not, for each attempt that may not have got it. */
  List<String> signal(List<Attempt> attempts, TaskSignal signal);

  /** The listener hears what an agent would say, and must not block. */
  StepLine openStep(
      String id, AttemptId attempt, StepMessage.Open open, Consumer<StepMessage> listener);

  @Override
  void close();
}
