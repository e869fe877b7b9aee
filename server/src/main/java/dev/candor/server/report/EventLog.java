package dev.candor.server.report;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.event.Event;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.Node;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.state.LiveState;
import dev.candor.model.step.StepView;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Loaded;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/**
 * Every log line about the cluster. Above DEBUG, volume follows jobs and steps, never tasks or
 * passes.
 */
public final class EventLog implements Observer {
  private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);

  private record WaitLine(boolean ofClock, long id, WaitReason reason) {}

  private final LogRateLimiter<WaitLine> waits = new LogRateLimiter<>();
  private final Map<String, Node> nodes = new HashMap<>();

  @Override
  public void loaded(Loaded loaded, long now) {
    LiveState state = loaded.state();
    nodes.clear();
    state.nodes().forEach(node -> nodes.put(node.spec().name(), node));
    for (long job : loaded.damaged()) {
      write(
          LOG.atError().addKeyValue("job", job),
          "the stored record of job %s is damaged, so it is set aside; check the store's disk",
          job);
    }
    long unconfirmed = loaded.tokens().stream().filter(token -> !token.isConfirmed()).count();
    if (unconfirmed > 0) {
      write(
          LOG.atWarn(),
          "the store was restored, with %s that may have been revoked since; none works until 'candor token confirm', and 'candor token list' shows them",
          Words.count(unconfirmed, "token"));
    }
    if (state.lastJobId() > 0) {
      write(
          LOG.atInfo(),
          "loaded %s, with %s running",
          Words.count(state.jobs().size(), "live job"),
          Words.count(state.attempts().size(), "attempt"));
    }
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    writes.forEach(EventLog::log);
    events.forEach(this::log);
  }

  private static void log(Write write) {
    switch (write) {
      case Write.Changed(ChangeView change) -> changed(change);
      case Write.StepSaved(long job, StepView step) -> stepped(job, step);

      case Write.TokenSaved(StoredToken token) when token.id().equals(StoredToken.FEDERATION_ID) ->
          write(LOG.atInfo(), "token %s made for %s", token.id(), token.user());
      case Write.Submitted _,
          Write.NoticeQueued _,
          Write.NoticeSettled _,
          Write.ConfigApplied _,
          Write.TokenSaved _,
          Write.TokenRevoked _,
          Write.NodeBound _,
          Write.Freed _,
          Write.Silent _,
          Write.UseSampled _,
          Write.InheritanceAdded _,
          Write.InheritanceDeleted _,
          Write.Sampled _,
          Write.Acted _,
          Write.NodeUnbound _,
          Write.TimeoutPromised _,
          Write.Settled _,
          Write.ClockSet _,
          Write.Forecasted _,
          Write.PodReported _,
          Write.WorkdirReported _ -> {}
    }
  }

  /** A command may hold secrets, so only the job's history has it. */
  private static void stepped(long job, StepView step) {
    write(
        LOG.atLevel(step.endedAt() == null ? Level.INFO : Level.DEBUG)
            .addKeyValue("job", Long.toString(job))
            .addKeyValue("task", step.task())
            .addKeyValue("node", step.node())
            .addKeyValue("by", step.user()),
        "step %s (%s) in task %s of job %s %s",
        step.id(),
        step.kind().code(),
        step.task(),
        job,
        step.endedAt() == null ? "was opened by " + step.user() : "has ended");
  }

  public static void changed(ChangeView change) {
    write(
        LOG.atInfo()
            .addKeyValue(change.subject().code(), change.name())
            .addKeyValue("by", change.by()),
        "%s by %s",
        change.what(),
        change.by());
  }

  private void log(Event event) {
    switch (event) {
      case Event.JobAccepted(Job job) ->
          write(
              about(Level.INFO, job),
              "job %s (%s) accepted from %s into queue %s: %s",
              job.id(),
              job.spec().name(),
              job.user(),
              job.queue(),
              Words.count(job.spec().taskCount(), "task"));
      case Event.JobWaiting(long at, Job job, Wait wait) -> {
        if (waits.admits(List.of(new WaitLine(false, job.id(), wait.reason())), at)) {
          waiting(job, 1, wait);
        }
      }
      case Event.ReasonChanged(long at, long clock, Job first, int jobs, Wait wait) -> {
        WaitLine ofClock = new WaitLine(true, clock, wait.reason());
        if (waits.admits(List.of(ofClock, new WaitLine(false, first.id(), wait.reason())), at)) {
          waiting(first, jobs, wait);
        }
      }
      case Event.JobEnded(JobStatus status) -> ended(status);
      case Event.AttemptStarted(Job job, Attempt attempt) ->
          write(
              about(Level.DEBUG, job, attempt),
              "attempt %s started on %s",
              attempt.id(),
              attempt.node());
      case Event.StopOrdered(_, Job job, Attempt attempt, Stop stop) ->
          write(
              about(Level.DEBUG, job, attempt),
              "attempt %s is told to stop: %s",
              attempt.id(),
              stop.message());
      case Event.StopRescinded(Attempt attempt) ->
          write(
              LOG.atInfo().addKeyValue("job", Long.toString(attempt.id().job())),
              "attempt %s goes on, as its eviction was refused",
              attempt.id());
      case Event.GpusIdle(Job job, String warning) ->
          write(about(Level.INFO, job), "job %s: %s", job.id(), warning);
      case Event.AttemptEnded ended -> ended(ended);
      case Event.Judged(AttemptId id, _, Verdict verdict, _) ->
          write(
              LOG.atDebug().addKeyValue("job", Long.toString(id.job())),
              "attempt %s: %s",
              id,
              verdict.words());
      case Event.NodeChanged(Node node) -> changed(node);
      case Event.NodeRemoved(_, String name, _) -> nodes.remove(name);
      case Event.JobUpdated _,
          Event.WindowSaved _,
          Event.JobSaved _,
          Event.JobReshaped _,
          Event.TaskSaved _,
          Event.TaskCleared _,
          Event.UnsuccessfulSaved _,
          Event.ClockSaved _,
          Event.SharedClockChanged _,
          Event.SpendingSaved _,
          Event.AttestationSaved _,
          Event.UseSaved _ -> {}
    }
  }

  private static void waiting(Job first, int jobs, Wait wait) {
    write(
        about(Level.INFO, first).addKeyValue("reason", wait.reason()),
        "job %s %s (%s): %s",
        first.id(),
        jobs == 1 ? "waits" : "and " + (jobs - 1) + " like it wait",
        wait.reason().code(),
        wait.message());
  }

  private static void ended(JobStatus status) {
    StringJoiner causes = new StringJoiner(", ", "attempts: ", "").setEmptyValue("no attempts");
    status.terminations().forEach((cause, count) -> causes.add(count + " " + cause.code()));
    write(
        about(Level.INFO, status.job()).addKeyValue("state", status.state()),
        "job %s %s (%s)%s",
        status.job().id(),
        status.state().code(),
        causes,
        status.message() == null ? "" : ": " + status.message());
  }

  private static void ended(Event.AttemptEnded ended) {
    AttemptId id = ended.attempt().id();
    String termination = ended.outcome().termination().code();
    Receipt receipt = ended.receipt();
    LoggingEventBuilder line =
        about(receipt == null ? Level.DEBUG : Level.INFO, ended.job(), ended.attempt())
            .addKeyValue("termination", termination);
    if (receipt == null) {
      write(line, "attempt %s %s: %s", id, termination, ended.outcome().message());
      return;
    }
    write(
        line.addKeyValue("for_job", Long.toString(receipt.beneficiary().job()))
            .addKeyValue("rule", receipt.beneficiary().rule()),
        "job %s task %s of queue %s %s for job %s of queue %s under rule %s, after %s: lost %s",
        id.job(),
        id.task(),
        ended.job().queue(),
        termination,
        receipt.beneficiary().job(),
        receipt.beneficiary().queue(),
        receipt.beneficiary().rule().code(),
        Durations.format(receipt.ranMillis()),
        receipt.lost());
  }

  private void changed(Node node) {
    String name = node.spec().name();
    Node before = nodes.put(name, node);
    boolean lost =
        before != null
            && before.connected()
            && !node.connected()
            && !node.message().contains(AgentMessage.GOODBYE)
            && !node.message().equals(Orchestrator.NODE_DELETED);
    boolean suspended = before != null && before.suspension() == null && node.suspension() != null;
    boolean faulted =
        before != null
            && before.fault() == null
            && node.fault() != null
            && !node.spec().abilities().runsPods();
    write(
        LOG.atLevel(lost || faulted || suspended ? Level.WARN : Level.INFO)
            .addKeyValue("node", name)
            .addKeyValue("state", node.state()),
        "node %s is %s: %s",
        name,
        node.state().code(),
        node.message());
  }

  /** The keys become fields of a log in JSON. */
  private static LoggingEventBuilder about(Level level, Job job) {
    return LOG.atLevel(level)
        .addKeyValue("job", () -> Long.toString(job.id()))
        .addKeyValue("user", job.user())
        .addKeyValue("queue", job.queue());
  }

  private static LoggingEventBuilder about(Level level, Job job, Attempt attempt) {
    return about(level, job)
        .addKeyValue("task", attempt.id().task())
        .addKeyValue("node", attempt.node());
  }

  /** Users and agents supply some of the words, and must not be able to forge a line. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
  private static void write(LoggingEventBuilder line, String format, Object... values) {
    line.log(() -> Words.printable(format.formatted(values)));
  }
}
