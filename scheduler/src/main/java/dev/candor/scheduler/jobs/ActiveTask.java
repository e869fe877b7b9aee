package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobCause;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An unfinished task that has run, been claimed, or stands for a pod. Others are only a count. */
public final class ActiveTask {
  /** Where it stands. */
  public enum State {
    /** Just made or loaded, and about to get its real state. */
    TAKEN,
    READY,
    /** It waits for its counterpart in another job. */
    AWAITING,
    DELAYED,
    CLAIMED,
    RUNNING,
    /** It has ended, and waits for the rest of its gang to. */
    PARKED,
    FINISHED
  }

  private final ActiveJob job;
  private final int index;
  private int group;
  private @Nullable String pod;
  private State state = State.TAKEN;
  private int attempts;
  private int failures;
  private int losses;
  private int displacements;
  private int passes;
  private long readyAt;
  private @Nullable Termination order;
  private boolean succeeded;
  private boolean stored;
  private boolean unsaved;
  private @Nullable ActiveAttempt attempt;
  private String address = "";
  private @Nullable String failedOn;

  ActiveTask(ActiveJob job, int index) {
    this.job = job;
    this.index = index;
    this.group = job.spec().groupIndex(index);
  }

  public ActiveJob job() {
    return job;
  }

  public int index() {
    return index;
  }

  public int group() {
    return group;
  }

  public State state() {
    return state;
  }

  public @Nullable ActiveAttempt attempt() {
    return attempt;
  }

  /** How many have started. */
  public int attempts() {
    return attempts;
  }

  /** How many of those never ran, since their node lacked something. */
  public int passes() {
    return passes;
  }

  /** The end of its retry delay. */
  public long readyAt() {
    return readyAt;
  }

  /** Of the node on which it last ran. */
  public String address() {
    return address;
  }

  public GroupSpec spec() {
    return job.spec().groups().get(group);
  }

  /** As in {@link TaskProgress}. */
  public @Nullable Termination order() {
    return order;
  }

  public void setOrder(@Nullable Termination order) {
    this.order = order;
  }

  boolean hasSucceeded() {
    return succeeded;
  }

  public void succeed() {
    succeeded = true;
    job.tasks().countSuccess();
  }

  /** The node of its last failure, which its next attempt keeps off where another has room. */
  public @Nullable String failedOn() {
    return failedOn;
  }

  public void setFailedOn(String node) {
    failedOn = node;
  }

  /** A node's fault has ended its attempt. */
  public void countLoss() {
    losses++;
  }

  /** Gives back the retry that an attempt spent. */
  public void refundRetry() {
    failures = Math.max(0, failures - 1);
  }

  /** How many retries it has spent. */
  public int failures() {
    return failures;
  }

  public int losses() {
    return losses;
  }

  int displacements() {
    return displacements;
  }

  public void moveTo(State next) {
    job.tasks().count(this, -1);
    state = next;
    job.tasks().count(this, 1);
  }

  /** Makes a task that is in no line stand for this pod. */
  public void standFor(String pod) {
    this.pod = pod;
  }

  /** For a task that is in no line. Only that of a pod can change its group. */
  public void setGroup(int group) {
    this.group = group;
  }

  void begin(ActiveAttempt begun) {
    attempt = begun;
    attempts = begun.attempt().id().number();
    address = begun.seat().node().node().spec().address();
    moveTo(State.RUNNING);
  }

  void detachAttempt() {
    attempt = null;
  }

  public void countEnd(Termination termination) {
    job.countEnd(termination);
    displacements += termination.isDisplacement() ? 1 : 0;
    losses += termination == Termination.NODE_LOST ? 1 : 0;
  }

  public void countPass() {
    passes++;
  }

  /** Counts a failure, and delays the next attempt twice as long as after the last. */
  public void backOff(long from, long firstDelay, long longestDelay) {
    setBackOff(
        failures + 1,
        from + (long) Math.min((double) longestDelay, Math.scalb((double) firstDelay, failures)));
  }

  void setBackOff(int failures, long readyAt) {
    this.failures = failures;
    this.readyAt = readyAt;
  }

  /** Fails it for good. */
  void fail(Event.AttemptEnded ended) {
    Outcome outcome = ended.outcome();
    List<String> which = new ArrayList<>();
    if (job.spec().allTasks().size() > 1 || index > 0) {
      which.add("task " + index);
    }
    if (attempts > 1) {
      which.add("attempt " + attempts);
    }
    // The job's own state already says "failed".
    if (outcome.termination() != Termination.FAILED) {
      which.add(outcome.termination().code());
    }
    Receipt receipt = ended.receipt();
    job.tasks().countFailures(1);
    job.noteFailure(
        new JobCause(
            which.isEmpty()
                ? outcome.message()
                : outcome.message() + " (" + Words.list(which) + ")",
            outcome.termination(),
            receipt == null ? null : receipt.beneficiary().job()));
  }

  /** Returns false if it was marked already. */
  public boolean markUnsaved() {
    boolean news = !unsaved;
    unsaved = true;
    return news;
  }

  public void markSaved() {
    unsaved = false;
  }

  /** Whether the store has a row for it. */
  public boolean isStored() {
    return stored;
  }

  public void markStored() {
    stored = true;
  }

  public TaskProgress progress() {
    return new TaskProgress(
        job.id(),
        index,
        attempts,
        failures,
        losses,
        displacements,
        readyAt,
        pod == null ? 0 : group,
        pod,
        passes,
        order,
        failedOn);
  }

  public void restore(TaskProgress progress) {
    attempts = progress.attempts();
    failures = progress.failures();
    losses = progress.losses();
    displacements = progress.displacements();
    passes = progress.passes();
    order = progress.order();
    failedOn = progress.failedOn();
    readyAt = progress.readyAt();
    pod = progress.pod();
    group = pod == null ? group : progress.group();
    stored = true;
  }
}
