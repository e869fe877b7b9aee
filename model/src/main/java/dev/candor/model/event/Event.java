package dev.candor.model.event;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.budget.Spending;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.Unsuccessful;
import dev.candor.model.state.WaitClock;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.Window;
import org.jspecify.annotations.Nullable;

/**
 * One decision or its consequence. A pass returns its events in order, and they are stored all
 * together or not at all.
 */
public sealed interface Event {
  /** A job entered. The same pass saves its progress or ends it. */
  record JobAccepted(Job job) implements Event {}

  /** A job began to wait, or moved to a clock with another reason or {@code forJob}. */
  record JobWaiting(long at, Job job, Wait waiting) implements Event {}

  /**
   * The reason or {@code forJob} changed for all the jobs that were already on a clock.
   *
   * @param clock the id of a wait clock, or of a shared one
   * @param first one of them, which is the first in line if they are all one user's
   */
  record ReasonChanged(long at, long clock, Job first, int jobs, Wait waiting) implements Event {}

  /** A job ended. Nothing of it is live any more: no progress, task or attempt. */
  record JobEnded(JobStatus status) implements Event {}

  /** An attempt was given its place. */
  record AttemptStarted(Job job, Attempt attempt) implements Event {}

  /** An attempt is to be stopped. It holds its room until its node reports the end. */
  record StopOrdered(long at, Job job, Attempt attempt, Stop stop) implements Event {}

  /**
   * The first of a job's running attempts has left its GPUs idle for as long as its queue warns of.
   */
  record GpusIdle(Job job, String warning) implements Event {}

  /** An attempt ended. It has a receipt exactly when it was displaced. */
  record AttemptEnded(long at, Job job, Attempt attempt, Outcome outcome, @Nullable Receipt receipt)
      implements Event {}

  /** An attempt that has failed gets its verdict, or a new one in place of {@code before}. */
  record Judged(AttemptId attempt, String queue, Verdict verdict, @Nullable Blame before)
      implements Event {}

  /** A node joined or changed. */
  record NodeChanged(Node node) implements Event {}

  /** A node is forgotten. If its agent comes back, it joins as a new one. */
  record NodeRemoved(long at, String name, String by) implements Event {}

  /** A window was added or removed. Its opening and its end follow from the time. */
  record WindowSaved(Window window) implements Event {}

  /** A job's definition was replaced. It keeps its id, age and progress. */
  record JobUpdated(long at, Job job, String by) implements Event {}

  /** A job has lost an admin's rights, or an open job's pods are no longer the same. */
  record JobReshaped(Job job) implements Event {}

  /** An order to stop could not be carried out, and the attempt goes on. */
  record StopRescinded(Attempt attempt) implements Event {}

  /** Replaces the job's row. */
  record JobSaved(JobProgress progress) implements Event {}

  /** Replaces the task's row. */
  record TaskSaved(TaskProgress progress) implements Event {}

  /** Replaces one block of a job's {@link Unsuccessful} tasks. */
  record UnsuccessfulSaved(long job, int block, TaskList positions) implements Event {}

  /** Deletes the row of a finished task. */
  record TaskCleared(long job, int task) implements Event {}

  /** Replaces the clock's row, or deletes it once no job is on it. */
  record ClockSaved(long at, WaitClock clock, @Nullable SharedClock followed) implements Event {}

  /** The reason has changed for all the clocks that follow this one. */
  record SharedClockChanged(SharedClock clock) implements Event {}

  /** Replaces the row of that queue and user. */
  record UseSaved(PastUse use) implements Event {}

  /** Replaces the row of that queue, user and renewal. */
  record SpendingSaved(long at, Spending spending) implements Event {}

  /** Replaces the row of that user and source. */
  record AttestationSaved(Attestation attestation) implements Event {}
}
