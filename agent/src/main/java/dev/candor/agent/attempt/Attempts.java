package dev.candor.agent.attempt;

import dev.candor.agent.attempt.LiveAttempt.Stage;
import dev.candor.agent.disk.Entries;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.hook.TimeLimits;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.loop.EventLoop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Carries out the server's orders through the hooks and the keeper. All of it runs on the loop, and
 * none of it needs the server to be there.
 */
public final class Attempts {
  private final EventLoop loop;
  private final Entries journal;
  private final AttemptSetup hooks;
  private final Health health;
  private final PendingReport news;
  private final Results results;
  private final RunningAttempts running;
  private boolean takesLaunches = true;

  public Attempts(
      EventLoop loop,
      Entries journal,
      AttemptSetup hooks,
      KeeperLine keeper,
      Consumer<Entry.Committed> pruner,
      Health health) {
    this.loop = loop;
    this.news = new PendingReport(loop, this::imminent);
    this.journal = journal;
    this.hooks = hooks;
    this.health = health;
    this.results = new Results(loop, journal, hooks, keeper, pruner, health, news);
    this.running = new RunningAttempts(loop, journal, hooks, keeper, health, results, news);
  }

  /** The keeper announces a task only once it has run for a moment. */
  private long imminent() {
    return results.releasingCount()
        + running.all().stream().filter(attempt -> attempt.workdir == null).count();
  }

  /** Takes over from the last agent, and goes on once it is known which attempts ever began. */
  public void recover(Runnable then) {
    health.begin(
        trial -> launch(List.of(trial), Map.of()), news::faultChanged, this::hasToldAllEnds);
    running.recover(() -> health.afterFirstChecks(then));
  }

  private boolean hasToldAllEnds() {
    return results.releasingCount() == 0
        && !news.holdsEnds()
        && running.all().stream().allMatch(attempt -> attempt.stage == Stage.KEPT);
  }

  public void onNews(Runnable listener) {
    news.onNews(listener);
  }

  /** All that run, or whose results are not committed. */
  public List<AttemptId> known() {
    return Stream.concat(running.all().stream().map(LiveAttempt::id), results.ids())
        .filter(id -> !Health.isTrial(id))
        .toList();
  }

  public boolean hasTraceOf(AttemptId id) {
    return journal.find(id).isPresent();
  }

  public long liveCount() {
    return running.all().stream().map(LiveAttempt::id).filter(id -> !Health.isTrial(id)).count();
  }

  /** Whether nothing is under way but tasks that the keeper runs. */
  public boolean isSteady() {
    return running.isSteady() && results.releasingCount() == 0;
  }

  public boolean awaitsCommit() {
    return results.awaitsCommit();
  }

  /** Obeys orders that keep attempts from being replaced until then, since boot. */
  public void obey(Orders orders, long until) {
    orders.stop().forEach(this::stop);
    running.lease(until);
    launch(orders.launch(), orders.inheritances());
    orders
        .timeLimits()
        .forEach(
            limit ->
                Stream.ofNullable(running.get(limit.id()))
                    .forEach(attempt -> running.limit(attempt, TimeLimits.of(limit.millis()))));
    orders.committed().forEach(results::commit);
  }

  public void signal(List<AttemptId> ids, TaskSignal signal) {
    ids.stream()
        .flatMap(id -> Stream.ofNullable(running.get(id)))
        .forEach(attempt -> running.signal(attempt, signal.number()));
  }

  /** Tells why the attempt takes no step, or nothing once it runs. */
  void awaitRunning(AttemptId id, Consumer<Optional<String>> then) {
    LiveAttempt attempt = running.get(id);
    if (attempt == null) {
      then.accept(
          Optional.of(
              hasTraceOf(id) ? "its task has ended" : "its task has not begun on its node"));
      return;
    }
    running.onceSettled(
        attempt,
        () ->
            then.accept(
                !attempt.isRunning()
                    ? Optional.of("its task has ended")
                    : Optional.of(
                            "its task was started by an agent of an earlier version, and can only be stopped")
                        .filter(_ -> !attempt.progress.steerable())));
  }

  /** No server can replace an attempt before then, since none was running a moment ago. */
  public void extendLease(long until) {
    running.extend(until);
  }

  /** Leaves further launches to the agent's next start. */
  public void takeNoMore() {
    takesLaunches = false;
    running.keepKeeper();
  }

  /** Stops every task. */
  public void shutDown(long longestGraceMillis) {
    takeNoMore();
    results.expectGoodbye();
    running
        .all()
        .forEach(
            attempt -> running.stop(attempt, Cause.lost(AgentMessage.GOODBYE), longestGraceMillis));
  }

  /** Writes every entry before any hook runs, so that one sync covers them all. */
  private void launch(List<Launch> launches, Map<String, Inheritance> inheritances) {
    Map<LiveAttempt, Launch> accepted = new LinkedHashMap<>();
    long lastEntry = 0;
    for (Launch launch : launches) {
      if (takesLaunches && !hasTraceOf(launch.id())) {
        LiveAttempt attempt = new LiveAttempt(hooks.accept(launch), Stage.PREPARING);
        running.add(attempt);
        try {
          lastEntry = journal.write(attempt.accepted);
          accepted.put(attempt, launch);
        } catch (IOException e) {
          running.unlaunched(
              attempt,
              Cause.unlaunched("the node cannot write its files: " + FileErrors.describe(e)));
        }
      } else {
        results.answerIfCommitted(launch.id());
      }
    }
    long entry = lastEntry;
    accepted.forEach(
        (attempt, launch) ->
            hooks.prepare(
                launch,
                Optional.ofNullable(launch.submitter().inheritance())
                    .map(inheritances::get)
                    .orElse(null),
                attempt.accepted,
                entry,
                start -> running.prepared(attempt, start),
                cause -> running.unlaunched(attempt, cause)));
  }

  private void stop(StopOrder order) {
    LiveAttempt attempt = running.get(order.id());
    if (attempt != null) {
      running.stop(
          attempt,
          new Cause(order.termination().code(), order.message()),
          order.termination() == Termination.NODE_LOST ? 0 : Long.MAX_VALUE);
    } else if (!hasTraceOf(order.id())) {
      Outcome outcome = Outcome.of(order.termination(), order.message());
      results.add(
          new Entry.Result(order.id(), outcome, null, loop.millis(), null, List.of()), false);
    } else {
      results.answerIfCommitted(order.id());
    }
  }

  /** A new connection may lead to a server that has heard nothing. */
  public void repeatAll() {
    for (LiveAttempt attempt : running.all()) {
      if (running.leaseHasRunOut()) {
        attempt.resumedAt = loop.millis();
      }
      attempt.observe(hooks, loop);
      running.tell(attempt);
    }
    results.repeatAll();
    if (health.fault() != null) {
      news.faultChanged();
    }
  }

  public void observeAll() {
    running.all().forEach(running::observe);
  }

  public Report heartbeat() {
    return new Report(List.of(), List.of(), health.fault(), loop.millisSinceBoot());
  }

  public Optional<Report> takeNews() {
    return news.take(health.fault());
  }
}
