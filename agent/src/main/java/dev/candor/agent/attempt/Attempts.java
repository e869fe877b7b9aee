package dev.candor.agent.attempt;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Causes;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Exit;
import dev.candor.agent.process.Supervisor;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the server's orders, and remembers what it has yet to hear. All of it runs on the
 * loop, and none of it needs the server to be there.
 */
public final class Attempts {
  private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);

  /** Fits a message of 512 KiB even if every character needs an escape. */
  private static final int REPORT_CHARACTERS = 80_000;

  /** What an entry of a report counts for, beside its message and folder. */
  private static final int ENTRY_CHARACTERS = 80;

  private final Loop loop;
  private final Journal journal;
  private final Outputs outputs;
  private final Launcher launcher;
  private final Supervisor supervisor;
  private final Map<AttemptId, LiveAttempt> live = new LinkedHashMap<>();
  private final Set<AttemptId> news = new LinkedHashSet<>();
  private Runnable onNews = () -> {};
  private boolean shuttingDown;
  private boolean diskIsFailing;

  public Attempts(
      Loop loop, Journal journal, Outputs outputs, Launcher launcher, Supervisor supervisor) {
    this.loop = loop;
    this.journal = journal;
    this.outputs = outputs;
    this.launcher = launcher;
    this.supervisor = supervisor;
  }

  public void onNews(Runnable listener) {
    onNews = listener;
  }

  /** All that run, or whose results are not committed. */
  public List<AttemptId> known() {
    return journal.entries().stream().map(Entry::id).toList();
  }

  public boolean anyIsLive() {
    return !live.isEmpty();
  }

  public boolean awaitsCommit() {
    return journal.entries().stream()
        .anyMatch(entry -> entry instanceof Entry.Result result && !isLeftToGoodbye(result));
  }

  /**
   * The goodbye tells the server of these all at once. Told one by one, it would requeue each task
   * onto this very node, only to lose it again.
   */
  private boolean isLeftToGoodbye(Entry.Result result) {
    return shuttingDown && result.outcome().termination() == Termination.NODE_LOST;
  }

  public void obey(Orders orders) {
    orders.stop().forEach(this::stop);
    launch(orders.launch());
    orders.committed().forEach(this::forget);
  }

  /** Stops every task, and leaves further launches to the agent's next start. */
  public void shutDown(long longestGraceMillis) {
    shuttingDown = true;
    live.forEach(
        (id, attempt) ->
            stop(
                attempt,
                new StopOrder(id, Termination.NODE_LOST, "the agent was shut down"),
                Math.min(attempt.launch.graceMillis(), longestGraceMillis)));
  }

  /** Writes every entry before any launch begins, so that one sync covers them all. */
  private void launch(List<Launch> launches) {
    List<LiveAttempt> accepted = new ArrayList<>();
    long lastEntry = 0;
    for (Launch launch : launches) {
      if (!shuttingDown && journal.find(launch.id()).isEmpty()) {
        try {
          lastEntry = journal.write(new Entry.Accepted(launch.id()));
          accepted.add(new LiveAttempt(launch));
        } catch (IOException e) {
          end(launch.id(), Outcomes.unwritable(e), null, null);
        }
      }
    }
    for (LiveAttempt attempt : accepted) {
      live.put(attempt.launch.id(), attempt);
      launcher.launch(attempt, lastEntry, start -> loop.post(() -> launched(attempt, start)));
    }
  }

  private void launched(LiveAttempt attempt, Launcher.Start start) {
    switch (start) {
      case Launcher.Start.NotBegun(Outcome outcome) ->
          end(
              attempt.launch.id(),
              attempt.stop == null ? outcome : Outcomes.unstarted(attempt.stop),
              null,
              null);
      case Launcher.Start.Begun begun -> begin(attempt, begun);
    }
  }

  private void begin(LiveAttempt attempt, Launcher.Start.Begun begun) {
    AttemptId id = attempt.launch.id();
    Child child = begun.child();
    attempt.begun = begun;
    LOG.debug("attempt {} started as process {}", id, child.leader().pid());
    tell(new Entry.Started(id, child.leader(), child.folder()));
    supervisor.watch(child, exit -> exited(attempt, begun, exit));
    if (attempt.stop != null && !supervisor.stop(child, attempt.graceMillis)) {
      attempt.stop = null;
    }
    Long limit = attempt.launch.timeLimitMillis();
    if (limit != null) {
      attempt.timeLimit =
          loop.after(
              limit,
              () ->
                  stop(
                      new StopOrder(
                          id,
                          Termination.TIMED_OUT,
                          "reached its time limit of " + Durations.format(limit))));
    }
  }

  private void stop(StopOrder order) {
    LiveAttempt attempt = live.get(order.id());
    if (attempt != null) {
      stop(
          attempt,
          order,
          order.termination() == Termination.NODE_LOST ? 0 : attempt.launch.graceMillis());
    } else if (journal.find(order.id()).isEmpty()) {
      end(order.id(), Outcomes.unstarted(order), null, null);
    }
  }

  private void stop(LiveAttempt attempt, StopOrder order, long graceMillis) {
    if (graceMillis >= attempt.graceMillis) {
      return;
    }
    attempt.graceMillis = graceMillis;
    boolean inTime = attempt.begun == null || supervisor.stop(attempt.begun.child(), graceMillis);
    if (inTime && attempt.stop == null) {
      attempt.stop = order;
    }
  }

  private void exited(LiveAttempt attempt, Launcher.Start.Begun begun, Exit exit) {
    attempt.timeLimit.cancel();
    attempt.noticeCheckpoint();
    end(
        attempt.launch.id(),
        Outcomes.of(exit, attempt.stop),
        begun.child().folder(),
        attempt.checkpointAt);
    begun.scratch().tidy();
  }

  private void end(
      AttemptId id, Outcome outcome, @Nullable String workdir, @Nullable Long checkpointAt) {
    LOG.debug(
        "attempt {} ended as {}: {}",
        id,
        outcome.termination().code(),
        Words.printable(outcome.message()));
    live.remove(id);
    tell(new Entry.Result(id, outcome, workdir, System.currentTimeMillis(), checkpointAt));
  }

  private void forget(AttemptId id) {
    if (journal.find(id).orElse(null) instanceof Entry.Result) {
      news.remove(id);
      try {
        outputs.retire(id);
      } catch (IOException e) {
        diskFailed(e);
      }
      write(new Entry.Committed(id));
    }
  }

  private void tell(Entry entry) {
    write(entry);
    news.add(entry.id());
    onNews.run();
  }

  private void write(Entry entry) {
    try {
      journal.write(entry);
      // Only a start proves that the disk takes new files again.
      diskIsFailing &= !(entry instanceof Entry.Started);
    } catch (IOException e) {
      diskFailed(e);
    }
  }

  private void diskFailed(IOException failure) {
    if (!diskIsFailing) {
      LOG.error(
          "cannot write to the data folder, so results are kept only in memory: {}",
          Causes.of(failure));
    }
    diskIsFailing = true;
  }

  /** A new connection may lead to a server that has heard nothing. */
  public void repeatAll() {
    live.values().forEach(LiveAttempt::noticeCheckpoint);
    news.addAll(known());
  }

  public void noticeCheckpoints() {
    live.forEach(
        (id, attempt) -> {
          if (attempt.noticeCheckpoint()) {
            news.add(id);
          }
        });
  }

  /** As much of the news as fits one message, with ages counted to this moment. */
  public Optional<Report> takeNews() {
    List<Running> running = new ArrayList<>();
    List<Ended> ended = new ArrayList<>();
    int size = 0;
    for (Iterator<AttemptId> ids = news.iterator();
        ids.hasNext() && size < REPORT_CHARACTERS;
        ids.remove()) {
      switch (journal.find(ids.next()).orElseThrow()) {
        case Entry.Started(AttemptId id, _, String workdir) -> {
          running.add(
              new Running(
                  id, workdir, age(requireNonNull(live.get(id)).checkpointAt), Usage.UNMEASURED));
          size += ENTRY_CHARACTERS + workdir.length();
        }
        case Entry.Result result when isLeftToGoodbye(result) -> {}
        case Entry.Result(
                AttemptId id,
                Outcome outcome,
                String workdir,
                long endedAt,
                Long checkpointAt) -> {
          ended.add(new Ended(id, outcome, workdir, millisSince(endedAt), age(checkpointAt)));
          size +=
              ENTRY_CHARACTERS
                  + outcome.message().length()
                  + (workdir == null ? 0 : workdir.length());
        }
        case Entry.Accepted _, Entry.Committed _ -> {}
      }
    }
    return size == 0 ? Optional.empty() : Optional.of(new Report(running, ended, null));
  }

  private static @Nullable Long age(@Nullable Long moment) {
    return moment == null ? null : millisSince(moment);
  }

  private static long millisSince(long moment) {
    return Math.max(0, System.currentTimeMillis() - moment);
  }
}
