package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PassedOver;
import dev.candor.model.text.Message;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job that has not ended. */
public final class ActiveJob {
  /** The order of one user's jobs: priority, then age. */
  public static final Comparator<ActiveJob> IN_LINE =
      (one, other) ->
          one.priority == other.priority
              ? Long.compare(one.id, other.id)
              : Integer.compare(other.priority, one.priority);

  private final long id;
  private final Tasks tasks;
  private final WaitRecord waits = new WaitRecord();
  private final NavigableMap<Termination, Long> terminations = new TreeMap<>();
  private final Set<Long> awaitedJobs = new TreeSet<>();

  // Its definition, and what follows from that.
  private Job job;
  private QueueUser queueUser;
  private Lifecycle lifecycle;
  private int priority;
  private long span;
  private List<Demand> demands = List.of();

  /** What it always asks for, if it has one group and owns its tasks, as most jobs do. */
  private @Nullable Ask onlyAsk;

  private List<PassedOver> passedOver = List.of();
  private @Nullable String heldBy;
  private @Nullable JobCause cancellation;
  private @Nullable JobCause failure;
  private @Nullable Long startedAt;
  private @Nullable Long readySince;
  private boolean countedAsRunning;
  private boolean ended;
  private boolean unsaved;
  private LiveState.@Nullable LiveJob saved;

  public ActiveJob(Job job, QueueUser queueUser) {
    this.id = job.id();
    this.tasks = new Tasks(this, job.spec().groups().size());
    define(job, queueUser);
  }

  public void define(Job job, QueueUser queueUser) {
    this.job = job;
    this.queueUser = queueUser;
    this.lifecycle = Lifecycle.of(job.spec());
    this.priority = job.spec().options().priority();
    this.span =
        lifecycle.isEndless()
            ? ActiveAttempt.NEVER
            : job.spec().groups().stream()
                .map(GroupSpec::timeLimit)
                .mapToLong(limit -> limit == null ? ActiveAttempt.NEVER : limit.toMillis())
                .max()
                .orElseThrow();
    tasks.define();
  }

  public long id() {
    return id;
  }

  public Job job() {
    return job;
  }

  public Lifecycle lifecycle() {
    return lifecycle;
  }

  public Tasks tasks() {
    return tasks;
  }

  public WaitRecord waits() {
    return waits;
  }

  public QueueUser queueUser() {
    return queueUser;
  }

  public int priority() {
    return priority;
  }

  /** The longest time limit of its groups. */
  public long span() {
    return span;
  }

  /** By group. */
  public List<Demand> demands() {
    return demands;
  }

  public List<PassedOver> passedOver() {
    return passedOver;
  }

  public @Nullable String heldBy() {
    return heldBy;
  }

  public JobSpec spec() {
    return job.spec();
  }

  public Queue leaf() {
    return queueUser.leaf();
  }

  public Demand demand(int group) {
    return demands.get(group);
  }

  public void setDemands(List<Demand> byGroup) {
    demands = byGroup;
    onlyAsk =
        byGroup.size() == 1 && lifecycle.ownsTasks()
            ? lifecycle.asks(this, _ -> true).getFirst()
            : null;
  }

  /** What starts as one, for the groups that pass the test: the whole gang, or one task of each. */
  public List<Ask> asks(IntPredicate wanted) {
    if (onlyAsk == null) {
      return lifecycle.asks(this, wanted);
    }
    return wanted.test(0) ? onlyAsk.alone() : List.of();
  }

  public boolean startsAsOne() {
    return lifecycle.startsAsOne(this);
  }

  public void passOver(PassedOver node) {
    passedOver = Stream.concat(passedOver.stream(), Stream.of(node)).toList();
  }

  /** With null, releases it. */
  public void hold(@Nullable String by) {
    heldBy = by;
  }

  /** Only an admin can hold another's job. */
  public boolean isHeldByAdmin() {
    return heldBy != null && !heldBy.equals(job.user());
  }

  public boolean isCancelled() {
    return cancellation != null;
  }

  public void cancel(JobCause cause) {
    cancellation = cause;
  }

  /** Only the first counts. */
  public void noteFailure(JobCause cause) {
    failure = Objects.requireNonNullElse(failure, cause);
  }

  void countEnd(Termination termination) {
    terminations.merge(termination, 1L, Long::sum);
  }

  boolean hasHad(Termination termination) {
    return terminations.containsKey(termination);
  }

  /** The jobs in its {@code after} that have not succeeded yet. */
  public Set<Long> awaitedJobs() {
    return Collections.unmodifiableSet(awaitedJobs);
  }

  void await(long other) {
    awaitedJobs.add(other);
  }

  public void stopAwaiting(long other) {
    awaitedJobs.remove(other);
  }

  public boolean hasStarted() {
    return startedAt != null;
  }

  long startedAt() {
    return requireNonNull(startedAt);
  }

  public void noteStart(long now) {
    startedAt = Objects.requireNonNullElse(startedAt, now);
  }

  /** Since when only the cluster has kept it waiting; {@code now} if it is not ready. */
  public long readySince(long now) {
    return readySince == null ? now : readySince;
  }

  public void setReady(boolean ready, long now) {
    readySince = ready ? readySince(now) : null;
  }

  /** Whether it counts against a limit on running jobs, as it does once it has a claim. */
  public boolean countsAsRunning() {
    return countedAsRunning;
  }

  /** Brings its accounts' counts of running jobs up to date. */
  public void recount() {
    boolean runs = tasks.running() > 0 || tasks.claimed() > 0;
    if (runs != countedAsRunning) {
      countedAsRunning = runs;
      queueUser.countRunningJob(priority, runs ? 1 : -1);
    }
  }

  public boolean hasEnded() {
    return ended;
  }

  void end() {
    ended = true;
  }

  JobState state() {
    if (!ended) {
      return tasks.running() > 0 ? JobState.RUNNING : JobState.WAITING;
    }
    if (tasks.succeeded() == tasks.total()) {
      return JobState.SUCCEEDED;
    }
    return isCancelled() ? JobState.CANCELLED : lifecycle.endState(tasks);
  }

  public JobStatus status(@Nullable Wait waiting, long now) {
    JobState state = state();
    JobCause cause = cancellation != null ? cancellation : failure;
    if (cause == null && state == JobState.CANCELLED) {
      cause = JobCause.of("its pods were deleted");
    }
    return new JobStatus(
        job,
        state,
        tasks.counts(),
        waiting,
        waits.totals(now),
        new TreeMap<>(terminations),
        startedAt,
        ended ? now : null,
        state == JobState.SUCCEEDED ? null : cause);
  }

  /** "job 41 (train)". */
  public Message mention() {
    return Message.job(id, spec().name());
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

  /** As of the last pass, for snapshots to share. */
  public LiveState.LiveJob saved() {
    return requireNonNull(saved);
  }

  public JobProgress save() {
    ActiveWaitClock clock = waits.clock();
    JobProgress progress =
        new JobProgress(
            id,
            state(),
            heldBy,
            cancellation,
            failure,
            tasks.begun(),
            tasks.succeeded(),
            tasks.failed(),
            new TreeMap<>(terminations),
            startedAt,
            clock == null ? 0 : clock.id(),
            waits.offset(),
            waits.ownSince(),
            readySince,
            passedOver);
    saved = new LiveState.LiveJob(job, progress);
    return progress;
  }

  public void restore(JobProgress progress, @Nullable ActiveWaitClock clock) {
    saved = new LiveState.LiveJob(job, progress);
    heldBy = progress.heldBy();
    cancellation = progress.cancellation();
    failure = progress.failure();
    terminations.putAll(progress.terminations());
    startedAt = progress.startedAt();
    readySince = progress.readySince();
    passedOver = progress.passedOver();
    tasks.restore(progress);
    waits.restore(progress, clock);
  }
}
