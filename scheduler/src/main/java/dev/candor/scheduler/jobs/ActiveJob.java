package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.state.EndedJob;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PassedOver;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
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
  private final Awaited awaited = new Awaited();
  private Followers followers = Followers.NONE;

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
  private @Nullable Map<Integer, TrackRecord> trackRecords;
  private @Nullable String heldBy;
  private @Nullable JobCause cancellation;
  private @Nullable JobCause failure;
  private @Nullable Long startedAt;
  private @Nullable Long readySince;
  private int checkpointed;
  private boolean early;
  private boolean countedAsRunning;
  private boolean ended;
  private boolean unsaved;
  private LiveState.@Nullable LiveJob saved;

  public ActiveJob(Job job, QueueUser queueUser) {
    this.id = job.id();
    this.tasks = new Tasks(this, job.spec().groups().size());
    define(job, queueUser);
  }

  /** A job that counts as running must stay in its queue. */
  public void define(Job job, QueueUser queueUser) {
    if (countedAsRunning) {
      queueUser.countRunningJob(priority, -1);
      queueUser.countRunningJob(job.spec().options().priority(), 1);
    }
    if (readySince != null) {
      queueUser.countReadyJob(1);
      this.queueUser.countReadyJob(-1);
    }
    this.job = job;
    this.queueUser = queueUser;
    this.lifecycle = Lifecycle.of(job.spec());
    this.priority = job.spec().options().priority();
    this.span =
        lifecycle.isEndless()
            ? ActiveAttempt.NEVER
            : job.spec().groups().stream().mapToLong(RunHistory::limitOf).max().orElseThrow();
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

  /** By group, in milliseconds or {@link ActiveAttempt#NEVER}. */
  public List<Long> timeLimits() {
    return spec().groups().stream().map(RunHistory::limitOf).toList();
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

  /** Returns whether there were any. */
  public boolean dropPassedOver(Predicate<PassedOver> which) {
    int before = passedOver.size();
    passedOver = passedOver.stream().filter(which.negate()).toList();
    return passedOver.size() < before;
  }

  public TrackRecord trackRecord(int group) {
    if (trackRecords == null) {
      trackRecords = new HashMap<>(2);
    }
    return trackRecords.computeIfAbsent(group, _ -> new TrackRecord());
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

  /** Only the first counts, but that a failure says more than a cancelled task. */
  public void noteFailure(JobCause cause) {
    if (failure == null
        || (failure.termination() == Termination.CANCELLED
            && cause.termination() != Termination.CANCELLED)) {
      failure = cause;
    }
  }

  public @Nullable JobCause failure() {
    return failure;
  }

  public boolean isAtMaxFailures() {
    Integer most = spec().options().maxFailures();
    return most != null && tasks.failed() >= most;
  }

  void countEnd(Termination termination) {
    terminations.merge(termination, 1L, Long::sum);
  }

  boolean hasHad(Termination termination) {
    return terminations.containsKey(termination);
  }

  public Awaited awaited() {
    return awaited;
  }

  public Followers followers() {
    return followers;
  }

  void await(ActiveJob other, Dependency dependency) {
    if (other.followers.equals(Followers.NONE)) {
      other.followers = new Followers();
    }
    other.followers.add(this, awaited.add(other, dependency), dependency);
  }

  /** Whether its {@code not_before} lay ahead at the last pass. */
  public boolean isEarly() {
    return early;
  }

  void setEarly(boolean early) {
    this.early = early;
  }

  /** How many of its running attempts have saved a checkpoint. */
  public int checkpointed() {
    return checkpointed;
  }

  void countCheckpointed(int change) {
    checkpointed += change;
  }

  boolean wasEverReady() {
    return startedAt != null || readySince != null;
  }

  public boolean hasStarted() {
    return startedAt != null;
  }

  long startedAt() {
    return requireNonNull(startedAt);
  }

  void noteStart(long now) {
    startedAt = Objects.requireNonNullElse(startedAt, now);
  }

  /** Its start has come to nothing. */
  public void forgetStart() {
    startedAt = null;
  }

  /** Since when only the cluster has kept it waiting; {@code now} if it is not ready. */
  public long readySince(long now) {
    return readySince == null ? now : readySince;
  }

  public void setReady(boolean ready, long now) {
    if (ready != (readySince != null)) {
      queueUser.countReadyJob(ready ? 1 : -1);
      readySince = ready ? now : null;
    }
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
    return isCancelled() && !isStoppedByFailures() ? JobState.CANCELLED : lifecycle.endState(tasks);
  }

  /** Such a cancellation, and no other, carries the end of the first task that failed. */
  private boolean isStoppedByFailures() {
    return cancellation != null && cancellation.termination() != null;
  }

  /** For a job that has just ended. */
  public EndedJob asEnded(long now) {
    return new EndedJob(
        state(),
        startedAt,
        now,
        spec().tasks(),
        lifecycle.ownsTasks() ? tasks.unsuccessful() : TaskList.NONE);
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

  /** Gives its rows. */
  public void save(Consumer<Event> rows) {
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
            awaited.freeAt(),
            passedOver,
            tasks.save(rows));
    saved = new LiveState.LiveJob(job, progress);
    rows.accept(new Event.JobSaved(progress));
  }

  public void restore(JobProgress progress, @Nullable ActiveWaitClock clock) {
    saved = new LiveState.LiveJob(job, progress);
    heldBy = progress.heldBy();
    cancellation = progress.cancellation();
    failure = progress.failure();
    terminations.putAll(progress.terminations());
    startedAt = progress.startedAt();
    Long ready = progress.readySince();
    setReady(ready != null, ready == null ? 0 : ready);
    awaited.setFreeAt(progress.freeAt());
    passedOver = progress.passedOver();
    tasks.restore(progress);
    waits.restore(progress, clock);
  }
}
