package dev.candor.agent.attempt;

import dev.candor.agent.attempt.LiveAttempt.Stage;
import dev.candor.agent.disk.Causes;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Pruner;
import dev.candor.agent.hook.Hooks;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Leftovers;
import dev.candor.agent.keeper.Message;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.ProcessTable;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the server's orders through the hooks and the keeper. All of it runs on the loop, and
 * none of it needs the server to be there.
 */
public final class Attempts {
  private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
  private static final long FIRST_LOOK_MILLIS = 500;
  private static final Cause NOT_KEPT =
      Cause.lost("the node's keeper process has no record of the task");

  private final Loop loop;
  private final Journal journal;
  private final Hooks hooks;
  private final KeeperLink keeper;
  private final Health health;
  private final News news = new News();
  private final Results results;
  private final Map<AttemptId, LiveAttempt> live = new LinkedHashMap<>();

  /** Null once the server may have been told what this node has. */
  private @Nullable Runnable onRecovered;

  private int withdrawing;
  private @Nullable Long leaseEnd;
  private boolean takesLaunches = true;

  public Attempts(
      Loop loop, Journal journal, Hooks hooks, KeeperLink keeper, Pruner pruner, Health health) {
    this.loop = loop;
    this.journal = journal;
    this.hooks = hooks;
    this.keeper = keeper;
    this.health = health;
    this.results = new Results(journal, hooks, keeper, pruner, health, news);
  }

  /** Takes over from the last agent, and goes on once it is known which attempts ever began. */
  public void recover(Runnable then) {
    for (Entry entry : journal.entries()) {
      switch (entry) {
        case Entry.Accepted accepted -> live.put(entry.id(), new LiveAttempt(accepted, Stage.KEPT));
        case Entry.Result result -> results.release(result, false);
        case Entry.Committed _, Entry.Forgotten _ -> {}
      }
    }
    onRecovered = then;
    health.begin(trial -> launch(List.of(trial)), news::faultChanged);
    keeper.listen(new KeeperNews());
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

  public void onNews(Runnable listener) {
    news.onNews(listener);
  }

  /** All that run, or whose results are not committed. */
  public List<AttemptId> known() {
    return Stream.concat(live.keySet().stream(), results.ids())
        .filter(id -> !Health.isTrial(id))
        .toList();
  }

  public boolean hasTraceOf(AttemptId id) {
    return journal.find(id).isPresent();
  }

  public long liveCount() {
    return live.keySet().stream().filter(id -> !Health.isTrial(id)).count();
  }

  /** Whether nothing is under way but tasks that the keeper runs. */
  public boolean isSteady() {
    return withdrawing == 0
        && !results.anyIsReleasing()
        && live.values().stream()
            .allMatch(
                attempt ->
                    attempt.stage == Stage.KEPT
                        && attempt.start == null
                        && !Health.isTrial(attempt.id()));
  }

  public boolean awaitsCommit() {
    return results.awaitsCommit();
  }

  /** Obeys orders that keep attempts from being replaced until then, since boot. */
  public void obey(Orders orders, long until) {
    if (leaseEnd == null || leaseEnd != until) {
      leaseEnd = until;
      sendLease();
    }
    orders.stop().forEach(this::stop);
    launch(orders.launch());
    orders.committed().forEach(results::commit);
  }

  private void sendLease() {
    if (leaseEnd != null) {
      keeper.send(new Message(Message.Kind.LEASE).with("until", leaseEnd));
    }
  }

  /** Leaves further launches to the agent's next start. */
  public void takeNoMore() {
    takesLaunches = false;
  }

  /** Stops every task. */
  public void shutDown(long longestGraceMillis) {
    takeNoMore();
    results.expectGoodbye();
    live.values()
        .forEach(attempt -> stop(attempt, Cause.lost(AgentMessage.GOODBYE), longestGraceMillis));
  }

  /** Writes every entry before any hook runs, so that one sync covers them all. */
  private void launch(List<Launch> launches) {
    Map<LiveAttempt, Launch> accepted = new LinkedHashMap<>();
    long lastEntry = 0;
    for (Launch launch : launches) {
      if (takesLaunches && !hasTraceOf(launch.id())) {
        LiveAttempt attempt = new LiveAttempt(hooks.accept(launch), Stage.PREPARING);
        live.put(launch.id(), attempt);
        try {
          lastEntry = journal.write(attempt.accepted);
          accepted.put(attempt, launch);
        } catch (IOException e) {
          unlaunched(attempt, "the node cannot write its files: " + Causes.of(e));
        }
      }
    }
    long entry = lastEntry;
    accepted.forEach(
        (attempt, launch) ->
            hooks.prepare(
                launch,
                attempt.accepted,
                entry,
                start -> prepared(attempt, start),
                cause -> unlaunched(attempt, cause)));
  }

  private void prepared(LiveAttempt attempt, Start start) {
    Cause obstacle = attempt.stop;
    if (obstacle == null) {
      obstacle = health.keeperFault().map(Cause::lost).orElse(null);
    }
    if (obstacle != null) {
      conclude(attempt, Ending.of(start.id(), obstacle));
      return;
    }
    attempt.stage = Stage.KEPT;
    attempt.start = start;
    attempt.switchesAccount = start.command().account() != null;
    attempt.wasSent |= keeper.send(start.message());
  }

  private void unlaunched(LiveAttempt attempt, String message) {
    conclude(
        attempt,
        Ending.of(
            attempt.id().toString(),
            Objects.requireNonNullElse(attempt.stop, Cause.unlaunched(message))));
  }

  private void stop(StopOrder order) {
    LiveAttempt attempt = live.get(order.id());
    if (attempt != null) {
      stop(
          attempt,
          new Cause(order.termination().code(), order.message()),
          order.termination() == Termination.NODE_LOST ? 0 : Long.MAX_VALUE);
    } else if (!hasTraceOf(order.id())) {
      Outcome outcome = Outcome.of(order.termination(), order.message());
      results.add(
          new Entry.Result(order.id(), outcome, null, System.currentTimeMillis(), null, List.of()),
          false);
    }
  }

  private void stop(LiveAttempt attempt, Cause cause, long longestGraceMillis) {
    attempt.stop = Objects.requireNonNullElse(attempt.stop, cause);
    attempt.longestGraceMillis = Math.min(attempt.longestGraceMillis, longestGraceMillis);
    if (attempt.stage == Stage.KEPT) {
      keeper.send(attempt.stopMessage());
    }
  }

  private void conclude(LiveAttempt attempt, Ending ending) {
    attempt.stage = Stage.CONCLUDING;
    attempt.firstLook.cancel();
    attempt.noticeCheckpoint(hooks);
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
          if (outcome.termination() == Termination.LAUNCH_FAILED) {
            health.suspect(attempt.switchesAccount);
          }
          if (live.isEmpty() && takesLaunches) {
            keeper.renew();
          }
        });
  }

  /** A new connection may lead to a server that has heard nothing. */
  public void repeatAll() {
    for (LiveAttempt attempt : live.values()) {
      attempt.observe(hooks);
      tell(attempt);
    }
    results.repeatAll();
    if (health.fault() != null) {
      news.faultChanged();
    }
  }

  public void observeAll() {
    live.values().forEach(this::observe);
  }

  private void observe(LiveAttempt attempt) {
    if (attempt.observe(hooks)) {
      tell(attempt);
    }
  }

  private void tell(LiveAttempt attempt) {
    if (attempt.workdir != null && !Health.isTrial(attempt.id())) {
      news.add(attempt);
    }
  }

  public Report heartbeat() {
    return new Report(List.of(), List.of(), health.fault(), Linux.millisSinceBoot());
  }

  public Optional<Report> takeNews() {
    return news.take(health.fault());
  }

  /**
   * The keeper records an attempt before it starts it, so one that it does not know never began. If
   * the server is yet to hear that the node has it, it will simply order it again.
   */
  private void settleUnkept(LiveAttempt attempt) {
    Entry.Accepted accepted = attempt.accepted;
    if (!accepted.boot().equals(ProcessTable.boot())) {
      conclude(attempt, Ending.of(attempt.id().toString(), Leftovers.REBOOT));
    } else if (onRecovered == null) {
      conclude(attempt, Ending.of(attempt.id().toString(), NOT_KEPT));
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

  private final class KeeperNews implements KeeperLink.Listener {
    @Override
    public void running(AttemptId id, @Nullable String folder) {
      LiveAttempt attempt = find(id);
      if (attempt != null && folder != null) {
        LOG.debug("attempt {} runs", id);
        attempt.start = null;
        attempt.workdir = folder;
        attempt.firstLook.cancel();
        attempt.firstLook = loop.after(FIRST_LOOK_MILLIS, () -> observe(attempt));
        tell(attempt);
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
      if (!hasTraceOf(id)) {
        var accepted = new Entry.Accepted(id, ProcessTable.boot(), 0, 0, List.of(), false);
        results.write(accepted);
        live.put(id, new LiveAttempt(accepted, Stage.KEPT));
      }
      LiveAttempt attempt = live.get(id);
      return attempt != null && attempt.stage == Stage.KEPT ? attempt : null;
    }

    @Override
    public void ready(Set<String> known) {
      health.keeper(null);
      sendLease();
      known.stream()
          .filter(id -> journal.find(AttemptId.parse(id)).orElse(null) instanceof Entry.Committed)
          .forEach(results::forgetInKeeper);
      for (LiveAttempt attempt : kept()) {
        if (known.contains(attempt.id().toString())) {
          if (attempt.stop != null) {
            keeper.send(attempt.stopMessage());
          }
        } else if (attempt.start != null) {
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
}
