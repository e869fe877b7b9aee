package dev.candor.store.commit;

import static dev.candor.store.sql.Columns.json;
import static java.util.Objects.requireNonNull;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.LoadView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.budget.Spending;
import dev.candor.model.event.Event;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.JobAction;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.model.pod.PodId;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.Window;
import dev.candor.store.Inherited;
import dev.candor.store.StoredClock;
import dev.candor.store.StoredNotice;
import dev.candor.store.StoredToken;
import dev.candor.store.Submission;
import dev.candor.store.Write;
import dev.candor.store.rows.Definitions;
import dev.candor.store.rows.EndingRow;
import dev.candor.store.rows.JobRows;
import dev.candor.store.sql.Session;
import dev.candor.store.totals.Tail;
import dev.candor.store.totals.TotalsWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns events and writes into one batch of rows for each {@link Statement}. A row that is saved
 * several times in a commit is written once.
 */
final class Changes {
  private static final int ID_PARAMETERS = 4;

  private final Map<Statement, Map<Object, List<@Nullable Object>>> rows =
      new EnumMap<>(Statement.class);
  private final ClockRows clockRows;
  private final Map<Object, Integer> ends = new HashMap<>();
  private final Map<Long, Job> redefined = new LinkedHashMap<>();
  private final TotalsWriter totalsWriter;
  private long lastJob;

  Changes(ClockRows clockRows, TotalsWriter totalsWriter) {
    this.totalsWriter = totalsWriter;
    this.clockRows = clockRows;
  }

  void add(Event event) {
    switch (event) {
      case Event.JobAccepted(Job job) -> accept(job);
      case Event.JobSaved(JobProgress progress) -> save(progress);
      case Event.JobEnded(JobStatus status) -> end(status);
      case Event.TaskSaved(TaskProgress task) -> {
        Object key = List.of(task.job(), task.task());
        rows(Statement.CLEAR_TASK).remove(key);
        put(Statement.SAVE_TASK, key, task.job(), task.task(), json(task));
      }
      case Event.TaskCleared(long job, int task) ->
          put(Statement.CLEAR_TASK, List.of(job, task), job, task);
      case Event.UnsuccessfulSaved(long job, int block, TaskList positions) ->
          put(Statement.SAVE_UNSUCCESSFUL, List.of(job, block), job, block, json(positions));
      case Event.AttemptStarted(Job job, Attempt attempt) -> start(job, attempt);
      case Event.StopOrdered order ->
          onAttempt(Statement.STOP_ATTEMPT, order.attempt().id(), json(order.stop()), order.at());
      case Event.AttemptEnded ended -> end(ended);
      case Event.Judged(AttemptId id, _, Verdict verdict, _) ->
          onAttempt(Statement.JUDGE_ATTEMPT, id, verdict.blame().code(), json(verdict));
      case Event.ClockSaved saved -> clockRows.add(saved);
      case Event.SharedClockChanged(SharedClock clock) -> clockRows.add(clock);
      case Event.UseSaved(PastUse use) -> save(use);
      case Event.SpendingSaved(long at, Spending spending) -> save(spending, at);
      case Event.AttestationSaved(Attestation word) ->
          put(
              Statement.SAVE_ATTESTATION,
              List.of(word.user(), word.source()),
              word.user(),
              word.source().code(),
              json(word));
      case Event.NodeChanged(Node node) -> {
        String name = node.spec().name();
        put(Statement.SAVE_NODE, name, name, json(node));
        append(Statement.ADD_NODE_CHANGE, name, node.changedAt(), json(node));
      }
      case Event.NodeRemoved(long at, String name, _) -> {
        rows(Statement.SAVE_NODE).remove(name);
        put(Statement.REMOVE_NODE, name, name);
        append(Statement.ADD_NODE_CHANGE, name, at, null);
      }
      case Event.WindowSaved(Window window) ->
          put(Statement.SAVE_WINDOW, window.number(), window.number(), window.end(), json(window));
      case Event.JobUpdated(_, Job job, _) -> {
        redefined.put(job.id(), job);
        append(Statement.VOID_FORECAST, job.id());
      }
      case Event.JobReshaped(Job job) -> redefined.put(job.id(), job);
      case Event.StopRescinded(Attempt attempt) ->
          onAttempt(Statement.STOP_ATTEMPT, attempt.id(), null, null);
      case Event.GpusIdle _ -> {
        // After a restart the task is warned anew.
      }
      case Event.JobWaiting _, Event.ReasonChanged _ -> {
        // The job's and the clock's rows come in events of their own.
      }
    }
  }

  void add(Write write) {
    switch (write) {
      case Write.ConfigApplied(
              ConfigView(long version, Instant at, String by, String text, _),
              _) ->
          append(Statement.ADD_CONFIG, version, at.toEpochMilli(), by, json(text));
      case Write.TokenSaved(StoredToken token) -> save(token);
      case Write.NoticeQueued(StoredNotice notice) -> queue(notice);
      case Write.NoticeSettled(StoredNotice notice) ->
          append(Statement.SETTLE_NOTICE, notice.job(), notice.kind(), notice.destination());
      case Write.TokenRevoked(String id) -> put(Statement.REVOKE_TOKEN, id, id);
      case Write.Submitted(Submission(String user, String key, String digest, List<Long> jobs)) ->
          append(Statement.ADD_SUBMISSION, user, key, digest, json(jobs), jobs.getFirst());
      case Write.InheritanceAdded(Inherited.Setting setting, List<Inherited.Variable> added) -> {
        append(Statement.ADD_INHERITANCE, setting.id(), json(setting));
        added.forEach(variable -> append(Statement.ADD_VARIABLE, variable.id(), json(variable)));
      }
      case Write.InheritanceDeleted(String id, List<Long> variables) -> {
        append(Statement.DELETE_INHERITANCE, id);
        variables.forEach(variable -> append(Statement.DELETE_VARIABLE, variable));
      }
      case Write.NodeBound(String name, String hash) -> put(Statement.BIND_NODE, name, name, hash);
      case Write.Freed(AttemptId attempt, long at) ->
          onAttempt(Statement.FREE_ATTEMPT, attempt, at);
      case Write.Acted(
              long job,
              long at,
              JobAction.Kind kind,
              TaskList tasks,
              JobAction.Terms before) ->
          append(
              Statement.ADD_ACTION,
              at,
              kind.code(),
              Objects.toString(tasks, null),
              before == null ? null : json(before),
              job,
              at);
      case Write.StepSaved(long job, StepView step) ->
          put(Statement.SAVE_STEP, step.id(), step.id(), json(step), job);
      case Write.Changed(ChangeView change) ->
          append(Statement.ADD_CHANGE, change.at().toEpochMilli(), json(change));
      case Write.NodeUnbound(String name) -> {
        rows(Statement.BIND_NODE).remove(name);
        put(Statement.UNBIND_NODE, name, name);
      }
      case Write.Sampled(long at, LoadView load) -> {
        append(Statement.FORGET_LOADS, at - Write.Sampled.KEPT.toMillis());
        put(Statement.SAVE_LOAD, at, at, json(load));
      }
      case Write.Settled(String whereabouts) -> append(Statement.SETTLE, (Object) whereabouts);
      case Write.ClockSet(StoredClock clock) -> append(Statement.SET_CLOCK, json(clock));
      case Write.TimeoutPromised(long millis) -> append(Statement.PROMISE, millis);
      case Write.Forecasted(long job, long madeAt, long estimated, Long byLimits) ->
          append(Statement.ADD_FORECAST, estimated, byLimits, madeAt, job);
      case Write.PodReported(AttemptId attempt, PodId pod) ->
          onAttempt(Statement.SET_POD, attempt, json(pod));
      case Write.UseSampled used ->
          onAttempt(
              Statement.SAVE_USE_SAMPLES, used.attempt(), used.firstAge(), json(used.samples()));
      case Write.Silent(AttemptId attempt) -> onAttempt(Statement.SET_SILENT, attempt, 1);
      case Write.WorkdirReported(AttemptId attempt, String workdir) ->
          onAttempt(Statement.SET_WORKDIR, attempt, json(workdir));
    }
  }

  long lastJob() {
    return lastJob;
  }

  void execute(Session session) throws SQLException {
    clockRows.execute(session);
    redefined.forEach(
        (id, job) ->
            append(
                Statement.UPDATE_JOB,
                job.queue(),
                json(job.spec().name()),
                Definitions.write(job),
                id));
    rows(Statement.END_ATTEMPT).forEach(this::addNotes);
    for (Map.Entry<Statement, Map<Object, List<@Nullable Object>>> batch : rows.entrySet()) {
      session.execute(batch.getKey().sql(), batch.getValue().values());
    }
  }

  private void queue(StoredNotice notice) {
    append(
        Statement.QUEUE_NOTICE,
        notice.job(),
        notice.kind(),
        notice.destination(),
        notice.queuedAt(),
        notice.content());
  }

  private void accept(Job job) {
    lastJob = Math.max(lastJob, job.lastId());
    append(
        Statement.ADD_JOB,
        job.id(),
        job.user(),
        job.queue(),
        job.submittedAt(),
        json(job.spec().name()),
        Definitions.write(job));
  }

  private void save(JobProgress progress) {
    long job = progress.job();
    String state = progress.state().code();
    put(Statement.SET_JOB_STATE, job, state, job, state);
    put(
        Statement.SAVE_JOB,
        job,
        job,
        progress.clock(),
        json(progress.waited()),
        progress.waitingSince(),
        progress.readySince(),
        JobRows.rest(progress));
  }

  private void end(JobStatus status) {
    long job = status.job().id();
    append(
        Statement.END_JOB,
        status.state().code(),
        requireNonNull(status.endedAt()),
        json(EndingRow.of(status)),
        job);
    append(Statement.CLEAR_JOB, job);
    append(Statement.CLEAR_TASKS, job);
    if (status.tasks().succeeded() < status.tasks().total()) {
      append(Statement.CLEAR_UNSUCCESSFUL, job);
    }
  }

  private void start(Job job, Attempt attempt) {
    onAttempt(
        Statement.ADD_ATTEMPT,
        attempt.id(),
        job.user(),
        job.queue(),
        attempt.node(),
        json(attempt.resources()),
        json(attempt.devices()),
        attempt.startedAt());
    rows(Statement.SETTLE_FORECAST).putIfAbsent(job.id(), List.of(attempt.startedAt(), job.id()));
  }

  private void end(Event.AttemptEnded ended) {
    AttemptId id = ended.attempt().id();
    Outcome outcome = ended.outcome();
    String termination = outcome.termination().code();
    long countedAt = totalsWriter.count(ended.at());
    onAttempt(
        Statement.END_ATTEMPT,
        id,
        ended.at(),
        termination,
        json(outcome),
        outcome.usage().cpuSeconds(),
        outcome.usage().peakMemoryBytes(),
        countedAt,
        Tail.span(countedAt - ended.attempt().startedAt()));
    String node = ended.attempt().node();
    Receipt receipt = ended.receipt();
    Object group = List.of(id.job(), termination, node);
    put(
        Statement.COUNT_END,
        group,
        id.job(),
        termination,
        node,
        ends.merge(group, 1, Integer::sum),
        ended.at(),
        json(outcome.message()),
        receipt == null ? null : receipt.beneficiary().job());
    if (receipt != null) {
      Beneficiary gainer = receipt.beneficiary();
      onAttempt(
          Statement.ADD_RECEIPT,
          id,
          ended.at(),
          gainer.job(),
          gainer.user(),
          gainer.queue(),
          gainer.rule().code(),
          receipt.ranMillis(),
          json(receipt.lost()));
    }
  }

  /** The notes that come with an end ride on its statement, since each update copies the row. */
  private void addNotes(Object attempt, List<@Nullable Object> end) {
    for (Statement statement :
        List.of(Statement.FREE_ATTEMPT, Statement.SET_WORKDIR, Statement.SET_SILENT)) {
      List<@Nullable Object> note = rows(statement).remove(attempt);
      end.add(end.size() - ID_PARAMETERS, note == null ? null : note.getFirst());
    }
  }

  private void save(StoredToken token) {
    rows(Statement.REVOKE_TOKEN).remove(token.id());
    put(
        Statement.SAVE_TOKEN,
        token.id(),
        token.id(),
        token.hash(),
        token.user(),
        token.role().code(),
        token.createdAt(),
        token.expiresAt(),
        token.parent(),
        token.origin() == null ? null : json(token.origin()));
  }

  private void save(PastUse use) {
    String queue = use.queue();
    String user = use.user();
    if (use.isBlank()) {
      rows(Statement.SAVE_USE).remove(List.of(queue, user));
      append(Statement.FORGET_USE, queue, user);
      return;
    }
    put(Statement.SAVE_USE, List.of(queue, user), queue, user, use.share(), use.at());
    long hour = Duration.ofMillis(use.at()).toHours();
    put(
        Statement.SAVE_HOURLY_USE,
        List.of(queue, user, hour),
        queue,
        user,
        hour,
        use.share(),
        use.at());
  }

  private void save(Spending spending, long at) {
    String queue = spending.queue();
    String user = spending.user();
    String per = spending.per().code();
    long hour = Duration.ofMillis(at).toHours();
    String content = json(spending);
    put(Statement.SAVE_SPENDING, List.of(queue, user, per), queue, user, per, content);
    put(
        Statement.SAVE_HOURLY_SPENDING,
        List.of(queue, user, per, hour),
        queue,
        user,
        per,
        hour,
        at,
        content);
  }

  /** For a statement whose last four parameters are an attempt's id. */
  private void onAttempt(Statement statement, AttemptId id, @Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<@Nullable Object>(Arrays.asList(values));
    Collections.addAll(row, id.job(), id.task(), id.number(), id.epoch());
    rows(statement).put(id, row);
  }

  private void append(Statement statement, @Nullable Object... values) {
    put(statement, rows(statement).size(), values);
  }

  private void put(Statement statement, Object key, @Nullable Object... values) {
    rows(statement).put(key, Arrays.asList(values));
  }

  private Map<Object, List<@Nullable Object>> rows(Statement statement) {
    return rows.computeIfAbsent(statement, _ -> new LinkedHashMap<>());
  }
}
