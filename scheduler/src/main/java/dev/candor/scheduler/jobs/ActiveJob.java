package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.pod.Application;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PassedOver;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.queues.Queue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job that has not ended. */
public final class ActiveJob {
  /** The order of one user's jobs: priority, then age. */
  public static final Comparator<ActiveJob> IN_LINE =
      (one, other) ->
          one.priority() == other.priority()
              ? Long.compare(one.id(), other.id())
              : Integer.compare(other.priority(), one.priority());

  private final long id;
  private int taskCount;
  private Job job;
  private Member member;
  private int priority;
  private long span;

  /** By group. */
  List<Demand> demands = List.of();

  /** Of a job with one group, as most are. */
  private @Nullable Ask onlyAsk;

  int[] nextTasks;

  /** In order of entry. A gang enters as it was packed, and not by number. */
  final Map<Integer, ActiveTask> tasks = new LinkedHashMap<>();

  /** By group, and then by number. */
  private final NavigableMap<Long, ActiveTask> ready = new TreeMap<>();

  int running;
  int claimed;
  int succeeded;
  int failed;
  final NavigableMap<Termination, Long> terminations = new TreeMap<>();
  final Set<Long> awaitedJobs = new TreeSet<>();
  final Set<Claim> claims = new LinkedHashSet<>();

  /** The seats of members that are yet to come. Only a gang that is declared ahead has any. */
  Set<Claim> kept = Set.of();

  List<PassedOver> passedOver = List.of();

  @Nullable String heldBy;

  /** A gang's addresses by rank, joined once for all members. Each start voids it. */
  @Nullable String peers;

  @Nullable String cancellation;
  @Nullable String failure;
  @Nullable Long startedAt;
  @Nullable Long readySince;
  boolean countedAsRunning;
  boolean gangStopping;
  boolean ended;
  boolean unsaved;

  /** As of the last pass, for snapshots to share. */
  LiveState.@Nullable LiveJob saved;

  @Nullable Shape shape;
  final WaitRecord waits = new WaitRecord();

  ActiveJob(Job job, Member member) {
    this.id = job.id();
    this.nextTasks = new int[job.spec().groups().size()];
    define(job, member);
  }

  void define(Job job, Member member) {
    this.job = job;
    this.member = member;
    this.priority = job.spec().priority();
    this.taskCount = job.spec().taskCount();
    if (isOpen()) {
      this.nextTasks = job.spec().groups().stream().mapToInt(GroupSpec::count).toArray();
    }
    // A service has no end, since it comes back.
    this.span =
        job.spec().service()
            ? ActiveAttempt.NEVER
            : job.spec().groups().stream()
                .map(GroupSpec::timeLimit)
                .mapToLong(limit -> limit == null ? ActiveAttempt.NEVER : limit.toMillis())
                .max()
                .orElseThrow();
  }

  public Job job() {
    return job;
  }

  public long id() {
    return id;
  }

  public JobSpec spec() {
    return job.spec();
  }

  public boolean isOpen() {
    return spec().application() != null;
  }

  /** Of an open job. */
  Application application() {
    return requireNonNull(spec().application());
  }

  /** Whether preemption takes all of it or nothing. */
  public boolean stopsAsOne() {
    return spec().gang() || (isOpen() && application().formsGang());
  }

  /** Whether it is an open job whose gang has yet to start. */
  public boolean isGathering() {
    return startedAt == null && isOpen() && application().formsGang();
  }

  /** Whether it is a gang that was preempted. The pods that replace its own must gather anew. */
  boolean isBroken() {
    return stopsAsOne()
        && (terminations.containsKey(Termination.PREEMPTED)
            || tasks.values().stream()
                .anyMatch(
                    task ->
                        task.attempt != null
                            && task.attempt.stop != null
                            && task.attempt.stop.beneficiary() != null));
  }

  public boolean takesMore() {
    return cancellation == null && taskCount < JobReader.MAX_TASKS && !isBroken();
  }

  public boolean keepsRoom() {
    return !kept.isEmpty();
  }

  /** Of an open job that has started. */
  public long keepsUntil() {
    return requireNonNull(startedAt) + application().keepFor().toMillis();
  }

  boolean isStandIn(int group) {
    return isOpen() && group < application().places().size();
  }

  public Optional<ActiveTask> waitingTask(int index) {
    return Optional.ofNullable(tasks.get(index)).filter(task -> task.attempt == null);
  }

  public int priority() {
    return priority;
  }

  public Member member() {
    return member;
  }

  public Queue leaf() {
    return member.leaf();
  }

  /** The longest time limit of its groups. */
  public long span() {
    return span;
  }

  void bind(List<Demand> byGroup) {
    demands = byGroup;
    onlyAsk = null; // Or asks() would answer with the old one.
    onlyAsk = byGroup.size() == 1 && !isGathering() ? asks(_ -> true).getFirst() : null;
  }

  Set<String> passedOverBy(int group) {
    return passedOver.isEmpty()
        ? Set.of()
        : passedOver.stream()
            .filter(pass -> pass.group() == group)
            .map(PassedOver::node)
            .collect(Collectors.toSet());
  }

  public Demand demand(int group) {
    return demands.get(group);
  }

  /** What starts as one, for the groups that pass the test: the whole gang, or one task of each. */
  public List<Ask> asks(IntPredicate wanted) {
    if (onlyAsk != null) {
      return wanted.test(0) ? onlyAsk.alone() : List.of();
    }
    List<Need> needs = new ArrayList<>(demands.size());
    if (isGathering()) {
      int[] members = Gathering.members(this);
      for (int group = 0; group < members.length; group++) {
        if (members[group] > 0) {
          needs.add(new Need(group, demand(group), members[group]));
        }
      }
      return needs.isEmpty() ? List.of() : Ask.of(needs).alone();
    }
    for (int group = 0; group < demands.size(); group++) {
      if (wanted.test(group)) {
        needs.add(
            new Need(group, demand(group), spec().gang() ? spec().groups().get(group).count() : 1));
      }
    }
    if (needs.size() == 1 || (spec().gang() && !needs.isEmpty())) {
      return Ask.of(needs).alone();
    }
    return needs.stream().map(need -> Ask.of(List.of(need))).toList();
  }

  public @Nullable Shape shape() {
    return shape;
  }

  /** Only an admin can hold another's job. */
  public boolean isHeldByAdmin() {
    return heldBy != null && !heldBy.equals(job.user());
  }

  public @Nullable String heldBy() {
    return heldBy;
  }

  /** The jobs in its {@code after} that have not succeeded yet. */
  public Set<Long> awaitedJobs() {
    return awaitedJobs;
  }

  public Set<Claim> claims() {
    return claims;
  }

  /** Since when only the cluster has kept it waiting; {@code now} if it is not ready. */
  public long readySince(long now) {
    return readySince == null ? now : readySince;
  }

  public int running() {
    return running;
  }

  Stream<ActiveTask> tasksByNumber() {
    return tasks.values().stream().sorted(Comparator.comparingInt(task -> task.index));
  }

  /** By task. */
  public List<ActiveAttempt> attempts() {
    return tasksByNumber().map(task -> task.attempt).filter(Objects::nonNull).toList();
  }

  /** The earliest end of a retry delay among its waiting tasks. */
  public long nextRetryAt() {
    return tasks.values().stream()
        .filter(task -> task.state == ActiveTask.State.DELAYED)
        .mapToLong(task -> task.readyAt)
        .min()
        .orElse(0);
  }

  /** How often the next task of this group has been displaced. */
  public int displacementsOfNext(int group) {
    ActiveTask next = firstReady(group);
    return next == null ? 0 : next.displacements;
  }

  public WaitRecord waits() {
    return waits;
  }

  /** "job 41 (train)". */
  @Override
  public String toString() {
    return "job " + id() + " (" + spec().name() + ")";
  }

  int taskCount() {
    return taskCount;
  }

  /** A gang's members that have ended wait only once all have. */
  int waiting() {
    boolean none = cancellation != null || (spec().gang() && running > 0);
    if (none) {
      return 0;
    }
    return (isOpen() ? tasks.size() : taskCount - succeeded - failed) - running;
  }

  /** Whether any task of the group is left to start, at once or after a delay. */
  public boolean hasWaiting(int group) {
    return hasReady(group)
        || tasks.values().stream()
            .anyMatch(task -> task.group == group && task.state == ActiveTask.State.DELAYED);
  }

  boolean hasAnyReady() {
    for (int group = 0; group < nextTasks.length; group++) {
      if (hasReady(group)) {
        return true;
      }
    }
    return false;
  }

  boolean hasReady(int group) {
    return nextTasks[group] < spec().groups().get(group).count() || firstReady(group) != null;
  }

  private @Nullable ActiveTask firstReady(int group) {
    Map.Entry<Long, ActiveTask> first =
        ready.isEmpty() ? null : ready.ceilingEntry(place(group, 0));
    return first != null && first.getValue().group == group ? first.getValue() : null;
  }

  private static long place(int group, int index) {
    return (long) group << Integer.SIZE | index;
  }

  /** The group's next task, which the caller then moves on. Reruns go first. */
  ActiveTask next(int group) {
    ActiveTask rerun = firstReady(group);
    return rerun != null ? rerun : task(spec().firstTask(group) + nextTasks[group]++);
  }

  ActiveTask task(int index) {
    return tasks.computeIfAbsent(index, _ -> new ActiveTask(this, index));
  }

  void move(ActiveTask task, ActiveTask.State state) {
    count(task, -1);
    task.state = state;
    count(task, 1);
  }

  private void count(ActiveTask task, int sign) {
    switch (task.state) {
      case TAKEN, DELAYED, PARKED -> {}
      case READY -> ready.compute(place(task.group, task.index), (_, _) -> sign > 0 ? task : null);
      case CLAIMED -> claimed += sign;
      case RUNNING -> running += sign;
      case FINISHED -> tasks.remove(task.index);
    }
  }

  JobState state() {
    return JobStatuses.state(this);
  }

  public JobStatus status(@Nullable Wait waiting, long now) {
    return JobStatuses.of(this, waiting, now);
  }

  JobProgress save() {
    JobProgress progress =
        new JobProgress(
            id(),
            state(),
            heldBy,
            cancellation,
            failure,
            Arrays.stream(nextTasks).boxed().toList(),
            succeeded,
            failed,
            new TreeMap<>(terminations),
            startedAt,
            waits.clock == null ? 0 : waits.clock.id,
            waits.offset,
            waits.since,
            readySince,
            passedOver);
    saved = new LiveState.LiveJob(job, progress);
    return progress;
  }

  void restore(JobProgress progress, @Nullable Clock clock) {
    saved = new LiveState.LiveJob(job, progress);
    heldBy = progress.heldBy();
    cancellation = progress.cancellation();
    failure = progress.failure();
    Arrays.setAll(nextTasks, progress.nextTasks()::get);
    succeeded = progress.succeeded();
    failed = progress.failed();
    terminations.putAll(progress.terminations());
    startedAt = progress.startedAt();
    readySince = progress.readySince();
    passedOver = progress.passedOver();
    waits.clock = clock;
    waits.offset = progress.waited();
    waits.since = progress.waitingSince();
  }
}
