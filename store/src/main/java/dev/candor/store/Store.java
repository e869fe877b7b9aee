package dev.candor.store;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.event.Event;
import dev.candor.model.history.ActivityView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.History;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.job.JobStatus;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.resource.Resources;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's durable state. One thread at a time may load or commit; any number may read
 * meanwhile, and they see whole commits only. Every method may throw {@link StoreFailure}.
 */
public interface Store extends AutoCloseable {
  /**
   * Takes the lease if it is free or has run out, renews it if this store holds it, and tells who
   * leads. It never waits for a load or a commit. A SQLite store, having one server, always leads.
   *
   * @param address where others reach this server
   */
  Leader lead(String address);

  /** Whose lease is running, without any try to take it. */
  Optional<Leader> leader();

  /** Gives up the lease if this store holds it, so that a standby need not wait for its end. */
  void resign();

  /**
   * Migrates the tables as needed, begins a new epoch, and reads what is live. Only the leader may,
   * and the first load ever founds the cluster.
   */
  Loaded load(long now);

  /**
   * Stores all of it durably, or none. After a failure the outcome is unknown, so load again. It is
   * fenced if another store has taken the lease or loaded since this one last did.
   *
   * @param aliveAt the moment up to which these events are all that happened
   */
  void commit(List<Event> events, List<Write> writes, long aliveAt);

  /**
   * Deletes a small part of the history before a moment, and keeps its totals. Any thread may call
   * it between commits, and it is fenced like them.
   *
   * @return whether there may be more to delete
   */
  boolean prune(long before);

  /** Clears deleted rows out of the store's files, where it can. False if a read was in the way. */
  boolean wipeDeleted();

  /**
   * Stores the ends of attempts' output, and drops some of the oldest if all is then past the
   * total. Any thread may call it between commits, and it is fenced like them.
   *
   * @return whether there is more to drop
   */
  boolean keepOutput(List<OutputCopy> copies, long total);

  /** Empty if the attempt's output has not been copied. */
  Optional<KeptEnd> output(StoredAttempt attempt, OutputStreamName stream);

  /** Some of those bytes, counted from the first that is kept. Empty if they have been dropped. */
  Optional<byte[]> outputBytes(StoredAttempt attempt, OutputStreamName stream, int from, int limit);

  /** The moment before which history has been pruned, or 0. */
  long prunedTo();

  /** Whether there was a job with this id, of which nothing is left. */
  boolean wasPruned(long job);

  /** The token with this hash, for a standby, which has loaded none. */
  Optional<StoredToken> token(String hash);

  /** Oldest first, after so many. */
  List<StoredNotice> unsentNotices(String destination, int skipped, int limit);

  /** Those of these jobs that have ended. */
  Map<Long, JobStatus> endedJobs(Collection<Long> ids);

  /** Those of these ids that no job has, live or ended. */
  List<Long> unknownJobs(Collection<Long> ids);

  /** Jobs with an id below {@code before}, newest first. */
  JobSearch.Found jobs(JobFilter filter, long before, int limit);

  /** The same for those that a search may match, out of a stretch of ids that is quick to read. */
  JobSearch.Found search(JobFilter filter, JobSearch search, long before, int limit);

  /** The load as last sampled at each of these moments, but for those before the first sample. */
  List<ActivityView.Sample> loads(List<Long> moments);

  /** Who changed what before this sequence number, the newest first. */
  List<Map.Entry<Long, ChangeView>> changes(long before, int limit);

  Optional<Submission> submission(String user, String key);

  /** The attempts of a job or of one of its tasks past a sequence number, in order of start. */
  List<StoredAttempt> attempts(long job, @Nullable Integer task, long after, int limit);

  /** The same for up to 500 jobs: all of their attempts, or only those that run. */
  List<StoredAttempt> attemptsOf(Collection<Long> jobs, boolean running, long after, int limit);

  /** The task's attempt with this number, or else its latest. */
  Optional<StoredAttempt> attempt(long job, int task, @Nullable Integer number);

  /** The job's tasks that have an attempt that succeeded. */
  TaskList succeededTasks(long job);

  /** Hands over the latest attempt of each task that has had one, in order of task. */
  void latestAttempts(long job, Consumer<LatestAttempt> reader);

  /** By the age of the attempt at which each server's part begins. */
  SortedMap<Long, List<UseSample>> useSamples(AttemptId attempt);

  /** Failed jobs, the last to end first, from the one after the job {@code after} on. */
  JobSearch.Found failedJobs(@Nullable Long after, int limit);

  /** The job's steps past a sequence number, in order of start. */
  List<Map.Entry<Long, StepView>> steps(long job, long after, int limit);

  /** Receipts, newest first, from the one after {@code after} on. */
  List<ListedReceipt> receipts(
      ReceiptFilter filter, ListedReceipt.@Nullable Place after, int limit);

  PreemptionTotals totals(ReceiptFilter filter);

  /** A job's ended attempts by termination, at a cost that does not grow with their number. */
  List<WhyView.Ending> endings(long job);

  /** A job's failures by whose fault they were. */
  List<WhyView.Verdicts> verdicts(long job);

  /** The latest changes of a node, the newest first. */
  List<NodeHistory.NodeEvent> changesOfNode(String node, int limit);

  /** The latest attempts on a node, or only those that have a verdict, the newest first. */
  List<StoredAttempt> attemptsOnNode(String node, boolean failed, int limit);

  /** Hands over the attempts that ended last, in order of their end. */
  void latestRuns(int limit, Consumer<PastRun> reader);

  /**
   * Parts of the period's totals, of which several may be of one queue and user.
   *
   * @param live what the running attempts have used by {@code now}
   */
  List<UsageSum> usage(UsageFilter filter, Map<AttemptId, Usage> live, long now);

  /**
   * Hands over the attempts that ran in the period, or only those that still do.
   *
   * @return false, and hands over none, if there are more than the limit
   */
  boolean measuredAttempts(
      UsageFilter filter, boolean running, int limit, Consumer<MeasuredAttempt> reader);

  /** The track record of the forecasts whose start fell in the period: the latest 1,000. */
  UsageView.Forecasts forecasts(UsageFilter filter);

  /**
   * Empty if the period has more than so many jobs, attempts and changes of nodes together. It
   * begins no earlier than {@link #prunedTo}.
   *
   * @param live what each running attempt has used, as {@link PastAttempt} has it
   */
  Optional<History> history(long since, long until, int limit, Function<Attempt, Resources> live);

  @Override
  void close();
}
