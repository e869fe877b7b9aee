package dev.candor.agent.attempt;

import dev.candor.agent.attempt.LiveAttempt.Stage;
import dev.candor.agent.disk.Entries;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Leftovers;
import dev.candor.agent.keeper.Progress;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.loop.EventLoop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts that have no outcome yet, and the agent's side of the talk with their keeper. Either
 * may have been replaced since they last spoke. It runs on the loop.
 */
final class RunningAttempts implements KeeperLine.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RunningAttempts.class);
  private static final long FIRST_LOOK_MILLIS = 500;
  private static final Cause NOT_KEPT =
      Cause.lost("the node's keeper process has no record of the task");

  private final EventLoop loop;
  private final Entries journal;
  private final AttemptSetup hooks;
  private final KeeperLine keeper;
  private final Health health;
  private final Results results;
  private final PendingReport news;
  private final Map<AttemptId, LiveAttempt> live = new LinkedHashMap<>();

  /** Null once the server may have been told what this node has. */
  private @Nullable Runnable onRecovered;

  private int withdrawing;
  private long leaseEnd;
  private long runUntil;
  private boolean renewsKeeper = true;

  RunningAttempts(
      EventLoop loop,
      Entries journal,
      AttemptSetup hooks,
      KeeperLine keeper,
      Health health,
      Results results,
      PendingReport news) {
    this.loop = loop;
    this.journal = journal;
    this.hooks = hooks;
    this.keeper = keeper;
    this.health = health;
    this.results = results;
    this.news = news;
  }

  void recover(Runnable then) {
    for (Entry entry : journal.entries()) {
      switch (entry) {
        case Entry.Accepted accepted -> live.put(entry.id(), new LiveAttempt(accepted, Stage.KEPT));
        case Entry.Result result -> results.release(result, false);
        case Entry.Committed _, Entry.Forgotten _ -> {}
      }
    }
    onRecovered = then;
    keeper.listen(this);
    if (live.isEmpty()) {
      recovered();
    }
  }

  private void recovered() {
    Runnable then = onRecovered;
    if (then != null && withdrawing == 0) {
      onRecovered = null;
      then.run();
    }
  }

  Collection<LiveAttempt> all() {
    return live.values();
  }

  @Nullable LiveAttempt get(AttemptId id) {
    return live.get(id);
  }

  void add(LiveAttempt attempt) {
    live.put(attempt.id(), attempt);
  }

  /** A new one is of no use to an agent that is about to end. */
  void keepKeeper() {
    renewsKeeper = false;
  }

  boolean isSteady() {
    return withdrawing == 0
        && live.values().stream()
            .allMatch(
                attempt ->
                    attempt.stage == Stage.KEPT
                        && attempt.start == null
                        && !Health.isTrial(attempt.id()));
  }

  /** It thaws what is paused, so the stops that came with it must have gone before. */
  void lease(long until) {
    if (leaseEnd != until) {
      leaseEnd = until;
      extend(until);
    }
  }

  /** For the tasks that would otherwise be paused. */
  void extend(long until) {
    runUntil = until;
    sendLease();
  }

  boolean leaseHasRunOut() {
    return runUntil != 0 && runUntil < loop.millisSinceBoot();
  }

  private void sendLease() {
    if (runUntil != 0) {
      keeper.send(
          new KeeperMessage(KeeperMessage.Kind.LEASE)
              .with("until", leaseEnd)
              .with("run_until", runUntil));
    }
  }

  void prepared(LiveAttempt attempt, Start start) {
    Cause obstacle = attempt.stop;
    if (obstacle == null) {
      obstacle = health.keeperFault().map(Cause::lost).orElse(null);
    }
    if (obstacle != null) {
      conclude(attempt, obstacle);
      return;
    }
    attempt.stage = Stage.KEPT;
    attempt.start = start;
    attempt.switchesAccount = start.command().account() != null;
    attempt.wasSent |= keeper.send(start.message());
  }

  void unlaunched(LiveAttempt attempt, Cause cause) {
    conclude(attempt, Objects.requireNonNullElse(attempt.stop, cause));
  }

  void stop(LiveAttempt attempt, Cause cause, long longestGraceMillis) {
    attempt.stop = Objects.requireNonNullElse(attempt.stop, cause);
    attempt.longestGraceMillis = Math.min(attempt.longestGraceMillis, longestGraceMillis);
    if (attempt.stage == Stage.KEPT) {
      keeper.send(attempt.stopMessage());
    }
  }

  void limit(LiveAttempt attempt, Start.TimeLimit limit) {
    attempt.timeLimit = limit;
    sendLimit(attempt);
  }

  private void sendLimit(LiveAttempt attempt) {
    if (attempt.timeLimit != null && attempt.isRunning()) {
      keeper.send(
          attempt.timeLimit.addTo(
              new KeeperMessage(KeeperMessage.Kind.LIMIT).with("id", attempt.id())));
    }
  }

  void signal(LiveAttempt attempt, int number) {
    onceSettled(
        attempt,
        () ->
            keeper.send(
                new KeeperMessage(KeeperMessage.Kind.SIGNAL)
                    .with("id", attempt.id())
                    .with("signal", number)));
  }

  /** Once its program runs, or never will. */
  void onceSettled(LiveAttempt attempt, Runnable then) {
    attempt.onceSettled.add(then);
    if (attempt.workdir != null || attempt.stage == Stage.CONCLUDING) {
      attempt.settled();
    }
  }

  private void conclude(LiveAttempt attempt, Cause cause) {
    conclude(attempt, Ending.of(attempt.id().toString(), loop.millis(), cause));
  }

  private void conclude(LiveAttempt attempt, Ending ending) {
    attempt.stage = Stage.CONCLUDING;
    attempt.settled();
    attempt.firstLook.cancel();
    attempt.noticeCheckpoint(hooks, loop);
    Entry.Accepted accepted = attempt.accepted;
    hooks.conclude(
        accepted,
        ending,
        outcome -> {
          live.remove(attempt.id());
          results.add(
              new Entry.Result(
                  attempt.id(),
                  outcome,
                  ending.folder(),
                  ending.at(),
                  attempt.checkpointAt,
                  accepted.cgroup()),
              accepted.container());
          if (outcome.termination() == Termination.LAUNCH_FAILED && outcome.missing() == null) {
            health.suspect(attempt.switchesAccount);
          }
          if (live.isEmpty() && renewsKeeper) {
            keeper.renew();
          }
        });
  }

  void observe(LiveAttempt attempt) {
    if (attempt.observe(hooks, loop)) {
      tell(attempt);
    }
  }

  void tell(LiveAttempt attempt) {
    if (attempt.workdir != null && !Health.isTrial(attempt.id())) {
      news.add(attempt);
    }
  }

  /**
   * The keeper records an attempt before it starts it, so one that it does not know never began. If
   * the server is yet to hear that the node has it, it will simply order it again.
   */
  private void settleUnkept(LiveAttempt attempt) {
    Entry.Accepted accepted = attempt.accepted;
    if (!accepted.boot().equals(hooks.boot())) {
      conclude(attempt, Leftovers.REBOOT);
    } else if (onRecovered == null) {
      conclude(attempt, NOT_KEPT);
    } else {
      live.remove(attempt.id());
      withdrawing++;
      hooks.release(
          attempt.id(),
          accepted.cgroup(),
          accepted.container(),
          _ -> {
            results.write(new Entry.Forgotten(attempt.id()));
            withdrawing--;
            recovered();
          });
    }
  }

  @Override
  public void running(AttemptId id, Progress progress) {
    LiveAttempt attempt = find(id);
    if (attempt == null || progress.folder() == null) {
      return;
    }
    boolean wasPaused = progress.pausedMillis() != attempt.progress.pausedMillis();
    attempt.progress = progress;
    if (attempt.workdir == null) {
      LOG.debug("attempt {} runs", id);
      attempt.start = null;
      attempt.workdir = progress.folder();
      attempt.usage = attempt.withProgress(attempt.usage);
      attempt.firstLook = loop.after(FIRST_LOOK_MILLIS, () -> observe(attempt));
      tell(attempt);
      sendLimit(attempt);
      attempt.settled();
    } else if (wasPaused) {
      observe(attempt);
    }
  }

  @Override
  public void ended(AttemptId id, Ending ending) {
    LiveAttempt attempt = find(id);
    if (attempt != null) {
      conclude(attempt, ending);
    }
  }

  /** One that the journal has lost is taken in, so that the server can say what becomes of it. */
  private @Nullable LiveAttempt find(AttemptId id) {
    if (journal.find(id).isEmpty()) {
      var accepted = new Entry.Accepted(id, hooks.boot(), 0, 0, List.of(), false);
      results.write(accepted);
      live.put(id, new LiveAttempt(accepted, Stage.KEPT));
    }
    LiveAttempt attempt = live.get(id);
    return attempt != null && attempt.stage == Stage.KEPT ? attempt : null;
  }

  @Override
  public void ready(Set<String> known) {
    health.keeper(null);
    kept().stream()
        .filter(attempt -> attempt.stop != null && known.contains(attempt.id().toString()))
        .forEach(attempt -> keeper.send(attempt.stopMessage()));
    kept().forEach(this::sendLimit);
    sendLease();
    known.stream()
        .filter(id -> journal.find(AttemptId.parse(id)).orElse(null) instanceof Entry.Committed)
        .forEach(results::forgetInKeeper);
    for (LiveAttempt attempt : kept()) {
      if (known.contains(attempt.id().toString())) {
        continue;
      }
      if (attempt.start != null) {
        prepared(attempt, attempt.start);
      } else {
        settleUnkept(attempt);
      }
    }
    recovered();
  }

  /** Without a keeper there is no telling what became of the attempts, so they wait for one. */
  @Override
  public void unavailable(String cause) {
    health.keeper(cause);
    for (LiveAttempt attempt : kept()) {
      if (attempt.start != null && !attempt.wasSent) {
        prepared(attempt, attempt.start);
      }
    }
    recovered();
  }

  private List<LiveAttempt> kept() {
    return live.values().stream().filter(attempt -> attempt.stage == Stage.KEPT).toList();
  }
}
