package dev.candor.agent.attempt;

import dev.candor.agent.disk.Entries;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.loop.EventLoop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts that have an outcome, until the server has committed it. The server hears of one
 * only once its hooks are released, and the keeper keeps its own record to the last, so a result
 * survives even a restart on a full disk. It runs on the loop.
 */
final class Results {
  private static final Logger LOG = LoggerFactory.getLogger(Results.class);

  private final EventLoop loop;
  private final Entries journal;
  private final AttemptSetup hooks;
  private final KeeperLine keeper;
  private final Consumer<Entry.Committed> pruner;
  private final Health health;
  private final PendingReport news;
  private final Set<AttemptId> releasing = new LinkedHashSet<>();
  private final Map<AttemptId, Released> released = new LinkedHashMap<>();
  private boolean goodbyeFollows;

  Results(
      EventLoop loop,
      Entries journal,
      AttemptSetup hooks,
      KeeperLine keeper,
      Consumer<Entry.Committed> pruner,
      Health health,
      PendingReport news) {
    this.loop = loop;
    this.journal = journal;
    this.hooks = hooks;
    this.keeper = keeper;
    this.pruner = pruner;
    this.health = health;
    this.news = news;
  }

  void add(Entry.Result result, boolean container) {
    LOG.debug(
        "attempt {} ended as {}: {}",
        result.id(),
        result.outcome().termination().code(),
        Words.printable(result.outcome().message()));
    write(result);
    release(result, container);
  }

  void release(Entry.Result result, boolean container) {
    releasing.add(result.id());
    hooks.release(
        result.id(),
        result.cgroup(),
        container,
        bytes -> health.afterChecking(result.outcome(), () -> finish(new Released(result, bytes))));
  }

  private void finish(Released done) {
    Entry.Result result = done.result();
    releasing.remove(result.id());
    released.put(result.id(), done);
    if (Health.isTrial(result.id())) {
      commit(result.id());
      health.trialEnded(result.outcome());
    } else {
      tell(done);
    }
  }

  private void tell(Released done) {
    if (!isLeftToGoodbye(done.result())) {
      news.add(done);
    }
  }

  /**
   * A server that was restored from a backup may order what is long over. It is told so each time,
   * and nothing is written. If the order was merely late, the server ignores the answer.
   */
  void answerIfCommitted(AttemptId id) {
    if (journal.find(id).orElse(null) instanceof Entry.Committed committed) {
      Outcome lost =
          Outcome.of(
              Termination.NODE_LOST,
              "it had already ended, but the store has lost its result, as happens in a restore");
      var result = new Entry.Result(id, lost, null, committed.at(), null, List.of());
      tell(new Released(result, committed.bytes()));
    }
  }

  void repeatAll() {
    released.values().forEach(this::tell);
  }

  void commit(AttemptId id) {
    Released done = released.remove(id);
    if (done != null) {
      news.remove(id);
      var committed = new Entry.Committed(id, loop.millis(), done.bytes());
      write(committed);
      pruner.accept(committed);
      forgetInKeeper(id.toString());
    }
  }

  void forgetInKeeper(String id) {
    keeper.send(new KeeperMessage(KeeperMessage.Kind.FORGET).with("id", id));
  }

  void write(Entry entry) {
    try {
      journal.write(entry);
    } catch (IOException e) {
      health.suspect(false);
    }
  }

  Stream<AttemptId> ids() {
    return Stream.concat(releasing.stream(), released.keySet().stream());
  }

  int releasingCount() {
    return releasing.size();
  }

  boolean awaitsCommit() {
    return released.values().stream().anyMatch(each -> !isLeftToGoodbye(each.result()));
  }

  void expectGoodbye() {
    goodbyeFollows = true;
  }

  /**
   * The goodbye tells the server of these all at once. Told one by one, it would requeue each task
   * onto this very node, only to lose it again.
   */
  private boolean isLeftToGoodbye(Entry.Result result) {
    return goodbyeFollows && result.outcome().termination() == Termination.NODE_LOST;
  }
}
