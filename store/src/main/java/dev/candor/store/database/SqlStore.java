package dev.candor.store.database;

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
import dev.candor.model.job.JobStatus;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.resource.Resources;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import dev.candor.store.JobFilter;
import dev.candor.store.JobSearch;
import dev.candor.store.KeptEnd;
import dev.candor.store.LatestAttempt;
import dev.candor.store.Leader;
import dev.candor.store.ListedReceipt;
import dev.candor.store.Loaded;
import dev.candor.store.MeasuredAttempt;
import dev.candor.store.OutputCopy;
import dev.candor.store.PastRun;
import dev.candor.store.ReceiptFilter;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredAttempt;
import dev.candor.store.StoredNotice;
import dev.candor.store.StoredToken;
import dev.candor.store.Submission;
import dev.candor.store.UsageFilter;
import dev.candor.store.UsageSum;
import dev.candor.store.Write;
import dev.candor.store.commit.Epoch;
import dev.candor.store.commit.Loader;
import dev.candor.store.queries.ChangeQueries;
import dev.candor.store.queries.EndQueries;
import dev.candor.store.queries.ForecastQueries;
import dev.candor.store.queries.HistoryQueries;
import dev.candor.store.queries.JobQueries;
import dev.candor.store.queries.LoadQueries;
import dev.candor.store.queries.NoticeQueries;
import dev.candor.store.queries.ReceiptQueries;
import dev.candor.store.queries.UsageQueries;
import dev.candor.store.queries.VerdictQueries;
import dev.candor.store.queries.WasteQueries;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.rows.OutputRows;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.Sessions;
import dev.candor.store.totals.Pruning;
import dev.candor.store.totals.TotalsWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A store in a SQL database. Readers have their own connections, and never hold up the writer. */
public final class SqlStore implements Store {
  private static final int READERS = 4;

  private final Database database;
  private final Sessions writer;
  private final Sessions readers;

  /** Fair, so that a commit waits for one step of pruning at most. */
  private final ReentrantLock writing = new ReentrantLock(true);

  private @Nullable Epoch epoch;

  public SqlStore(Database database) {
    this.database = database;
    this.writer = new Sessions(database.writer(), 1);
    this.readers = new Sessions(database.reader(), READERS);
  }

  @Override
  public Leader lead(String address) {
    return database.lead(address);
  }

  @Override
  public Optional<Leader> leader() {
    return database.leader();
  }

  @Override
  public void resign() {
    database.resign();
  }

  @Override
  public Loaded load(long now) {
    writing.lock();
    try {
      epoch = null;
      writer.disconnect();
      database.prepareToLoad();
      Loaded loaded =
          write(
              session -> {
                database.noticeRestore(session);
                return new Loader(session.handle()).load(database.holder(), now);
              });
      epoch = new Epoch(loaded, database.holder(), writer.use(TotalsWriter::load));
      return loaded;
    } finally {
      writing.unlock();
    }
  }

  @Override
  public void commit(List<Event> events, List<Write> writes, long aliveAt) {
    writing.lock();
    try {
      Epoch current = epoch();
      epoch = null; // What it remembers is wrong unless the commit succeeds.
      epoch =
          write(
              session -> {
                current.commit(session, events, writes, aliveAt);
                return current;
              });

    } finally {
      writing.unlock();
    }
  }

  @Override
  public boolean wipeDeleted() {
    writing.lock();
    try {
      return writer.use(database::wipeDeleted);
    } finally {
      writing.unlock();
    }
  }

  @Override
  public boolean prune(long before) {
    writing.lock();
    try {
      Epoch current = epoch();
      return write(session -> current.prune(session, before));
    } finally {
      writing.unlock();
    }
  }

  @Override
  public boolean keepOutput(List<OutputCopy> copies, long total) {
    writing.lock();
    try {
      Epoch current = epoch();
      return write(session -> current.keepOutput(session, copies, total));
    } finally {
      writing.unlock();
    }
  }

  @Override
  public Optional<byte[]> outputBytes(
      StoredAttempt attempt, OutputStreamName stream, int from, int limit) {
    return read(handle -> OutputRows.bytes(handle, attempt.sequence(), stream, from, limit));
  }

  @Override
  public Optional<KeptEnd> output(StoredAttempt attempt, OutputStreamName stream) {
    return attempt.silent()
        ? Optional.of(KeptEnd.EMPTY)
        : read(handle -> OutputRows.find(handle, attempt.sequence(), stream));
  }

  @Override
  public long prunedTo() {
    return read(Pruning::horizon);
  }

  @Override
  public boolean wasPruned(long job) {
    return read(handle -> JobQueries.wasPruned(handle, job));
  }

  @Override
  public Optional<StoredToken> token(String hash) {
    return read(handle -> Loader.tokens(handle, new Conditions().and("hash = ?", hash))).stream()
        .findFirst();
  }

  @Override
  public List<StoredNotice> unsentNotices(String destination, int skipped, int limit) {
    return read(handle -> NoticeQueries.unsent(handle, destination, skipped, limit));
  }

  @Override
  public Map<Long, JobStatus> endedJobs(Collection<Long> ids) {
    return read(handle -> JobQueries.ended(handle, ids));
  }

  @Override
  public List<Long> unknownJobs(Collection<Long> ids) {
    return read(handle -> JobQueries.unknown(handle, ids));
  }

  @Override
  public JobSearch.Found jobs(JobFilter filter, long before, int limit) {
    return readAtOneMoment(handle -> JobQueries.list(handle, filter, before, limit));
  }

  @Override
  public JobSearch.Found search(JobFilter filter, JobSearch search, long before, int limit) {
    return readAtOneMoment(handle -> JobQueries.search(handle, filter, search, before, limit));
  }

  @Override
  public List<ActivityView.Sample> loads(List<Long> moments) {
    return read(handle -> LoadQueries.at(handle, moments));
  }

  @Override
  public Optional<Submission> submission(String user, String key) {
    return read(handle -> JobQueries.submission(handle, user, key));
  }

  @Override
  public List<StoredAttempt> attempts(long job, @Nullable Integer task, long after, int limit) {
    return read(handle -> AttemptQueries.list(handle, job, task, after, limit));
  }

  @Override
  public List<StoredAttempt> attemptsOf(
      Collection<Long> jobs, boolean running, long after, int limit) {
    return read(handle -> AttemptQueries.ofJobs(handle, jobs, running, after, limit));
  }

  @Override
  public Optional<StoredAttempt> attempt(long job, int task, @Nullable Integer number) {
    return read(handle -> AttemptQueries.find(handle, job, task, number));
  }

  @Override
  public TaskList succeededTasks(long job) {
    return read(handle -> AttemptQueries.succeededTasks(handle, job));
  }

  @Override
  public void latestAttempts(long job, Consumer<LatestAttempt> attempts) {
    readAtOneMoment(
        handle -> {
          AttemptQueries.latest(handle, job, attempts);
          return attempts;
        });
  }

  @Override
  public SortedMap<Long, List<UseSample>> useSamples(AttemptId attempt) {
    return read(handle -> AttemptQueries.useSamples(handle, attempt));
  }

  @Override
  public JobSearch.Found failedJobs(@Nullable Long after, int limit) {
    return readAtOneMoment(handle -> JobQueries.failed(handle, after, limit));
  }

  @Override
  public List<Map.Entry<Long, StepView>> steps(long job, long after, int limit) {
    return read(handle -> AttemptQueries.steps(handle, job, after, limit));
  }

  @Override
  public List<ListedReceipt> receipts(
      ReceiptFilter filter, ListedReceipt.@Nullable Place after, int limit) {
    return readAtOneMoment(handle -> ReceiptQueries.list(handle, filter, after, limit));
  }

  @Override
  public PreemptionTotals totals(ReceiptFilter filter) {
    return readAtOneMoment(handle -> ReceiptQueries.totals(handle, filter));
  }

  @Override
  public List<WhyView.Ending> endings(long job) {
    return read(handle -> EndQueries.endings(handle, job));
  }

  @Override
  public List<WhyView.Verdicts> verdicts(long job) {
    return read(handle -> VerdictQueries.ofJob(handle, job));
  }

  @Override
  public List<NodeHistory.NodeEvent> changesOfNode(String node, int limit) {
    return read(handle -> VerdictQueries.changesOf(handle, node, limit));
  }

  @Override
  public List<StoredAttempt> attemptsOnNode(String node, boolean failed, int limit) {
    return read(handle -> AttemptQueries.onNode(handle, node, failed, limit));
  }

  @Override
  public void latestRuns(int limit, Consumer<PastRun> runs) {
    readAtOneMoment(
        handle -> {
          EndQueries.latest(handle, limit, runs);
          return runs;
        });
  }

  @Override
  public List<UsageSum> usage(UsageFilter filter, Map<AttemptId, Usage> live, long now) {
    return readAtOneMoment(handle -> new UsageQueries(handle, filter).sums(live, now));
  }

  @Override
  public boolean measuredAttempts(
      UsageFilter filter, boolean running, int limit, Consumer<MeasuredAttempt> reader) {
    return readAtOneMoment(handle -> WasteQueries.attempts(handle, filter, running, limit, reader));
  }

  @Override
  public UsageView.Forecasts forecasts(UsageFilter filter) {
    return readAtOneMoment(handle -> ForecastQueries.trackRecord(handle, filter));
  }

  @Override
  public Optional<History> history(
      long since, long until, int limit, Function<Attempt, Resources> live) {
    return readAtOneMoment(handle -> new HistoryQueries(handle, since, until, live).history(limit));
  }

  @Override
  public void close() {
    readers.close();
    writer.close();
    database.close();
  }

  private Epoch epoch() {
    if (epoch == null) {
      throw new StoreFailure(StoreFailure.Kind.FENCED, "the store must be loaded first");
    }
    return epoch;
  }

  private <T> T write(Sessions.Work<T> work) {
    try {
      return writer.inTransaction(work);
    } catch (StoreFailure failure) {
      throw database.explain(failure);
    }
  }

  /** For several queries, between which no commit may seem to fall. */
  private <T> T readAtOneMoment(Function<Handle, T> work) {
    return readers.inTransaction(session -> work.apply(session.handle()));
  }

  private <T> T read(Function<Handle, T> work) {
    return readers.use(session -> work.apply(session.handle()));
  }

  @Override
  public List<Map.Entry<Long, ChangeView>> changes(long before, int limit) {
    return read(handle -> ChangeQueries.before(handle, before, limit));
  }
}
