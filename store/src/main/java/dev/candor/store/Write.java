package dev.candor.store;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.LoadView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.config.Config;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.JobAction;
import dev.candor.model.pod.PodId;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change that the server makes itself, and commits together with the scheduler's events. */
public sealed interface Write {
  /** Adds a version of the configuration. */
  record ConfigApplied(ConfigView config, Config parsed) implements Write {}

  /** Adds a token, or replaces the one with its id. */
  record TokenSaved(StoredToken token) implements Write {}

  /** Deletes a token. */
  record TokenRevoked(String id) implements Write {}

  /** Adds a notice, unless its job has had one of that kind for that destination. */
  record NoticeQueued(StoredNotice notice) implements Write {}

  /** Notes that a notice was sent, or given up. */
  record NoticeSettled(StoredNotice notice) implements Write {}

  /** Remembers a submit under its idempotency key. */
  record Submitted(Submission submission) implements Write {}

  /** Binds a node's name to the hash of an agent's identity. */
  record NodeBound(String name, String identityHash) implements Write {}

  /** Frees the name of a node that was removed. */
  record NodeUnbound(String name) implements Write {}

  /** A longer {@code node_timeout} than the present, on which some node may count; 0 for none. */
  record TimeoutPromised(long millis) implements Write {}

  /** Where a server that has the store to itself listens; null for one that shares it. */
  record Settled(@Nullable String whereabouts) implements Write {}

  /** Ties the cluster's time to the clocks outside. */
  record ClockSet(StoredClock clock) implements Write {}

  /** Keeps a forecast of a job's next start, unless the job has one. */
  record Forecasted(long job, long madeAt, long estimatedStart, @Nullable Long startByLimits)
      implements Write {}

  /** Notes when the scheduler learned of an attempt's end, which its node saw earlier. */
  record Freed(AttemptId attempt, long at) implements Write {}

  /** Notes the cluster's load, and forgets the notes that have grown too old. */
  record Sampled(long at, LoadView load) implements Write {
    public static final Duration KEPT = Duration.ofDays(31);
  }

  /** Notes what was done to a job, for a replay. */
  record Acted(
      long job,
      long at,
      JobAction.Kind kind,
      @Nullable TaskList tasks,
      JobAction.@Nullable Terms before)
      implements Write {
    /** To the whole job. */
    public Acted(long job, long at, JobAction.Kind kind) {
      this(job, at, kind, null, null);
    }
  }

  /** Adds a step to its job's history, or replaces the one with its id. */
  record StepSaved(long job, StepView step) implements Write {}

  /** Notes who changed what. */
  record Changed(ChangeView change) implements Write {}

  /** Replaces the samples of an attempt's use that this server has taken since that age of it. */
  record UseSampled(AttemptId attempt, long firstAge, List<UseSample> samples) implements Write {}

  /** Notes that an attempt wrote nothing. */
  record Silent(AttemptId attempt) implements Write {}

  /** Notes the folder that an attempt runs in. */
  record WorkdirReported(AttemptId attempt, String workdir) implements Write {}

  /** Notes the pod that an attempt runs in. */
  record PodReported(AttemptId attempt, PodId pod) implements Write {}

  /** Adds an inheritance, and those of its variables that no other has. */
  record InheritanceAdded(Inherited.Setting setting, List<Inherited.Variable> variables)
      implements Write {}

  /** Deletes an inheritance whose jobs have ended, and the variables that no other has. */
  record InheritanceDeleted(String id, List<Long> variables) implements Write {}
}
