package dev.candor.agent.attempt;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.AgentMessage.Running;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the server has yet to hear. Only the latest word on each attempt counts. */
final class PendingReport {
  /** Fits a message of 512 KiB even if every character needs an escape. */
  private static final int REPORT_CHARACTERS = 70_000;

  /** What an entry of a report counts for, beside its texts. */
  private static final int ENTRY_CHARACTERS = 100;

  /** The longest that a result waits for others to share its report. */
  private static final long LINGER_MILLIS = 20;

  private final EventLoop loop;
  private final LongSupplier imminent;
  private final Map<AttemptId, LiveAttempt> running = new LinkedHashMap<>();
  private final Map<AttemptId, Released> ended = new LinkedHashMap<>();
  private Runnable listener = () -> {};
  private Loop.Timer linger = Loop.Timer.NONE;
  private boolean faultChanged;

  /** The supplier counts the attempts that may well end within moments. */
  PendingReport(EventLoop loop, LongSupplier imminent) {
    this.imminent = imminent;
    this.loop = loop;
  }

  void onNews(Runnable one) {
    listener = one;
  }

  void add(LiveAttempt attempt) {
    running.put(attempt.id(), attempt);
    listener.run();
  }

  /**
   * A report costs a commit and a sync, whatever it holds. So in a stream of short tasks, one half
   * is reported together while the other half keeps the node busy.
   */
  void add(Released released) {
    running.remove(released.result().id());
    ended.put(released.result().id(), released);
    if (ended.size() >= imminent.getAsLong()) {
      listener.run();
    } else if (linger.equals(Loop.Timer.NONE)) {
      linger = loop.after(LINGER_MILLIS, listener);
    }
  }

  boolean holdsEnds() {
    return !ended.isEmpty();
  }

  void faultChanged() {
    faultChanged = true;
    listener.run();
  }

  void remove(AttemptId id) {
    running.remove(id);
    ended.remove(id);
  }

  /** As much as fits one message, with ages counted to this moment. */
  Optional<Report> take(@Nullable String fault) {
    linger.cancel();
    linger = Loop.Timer.NONE;
    List<Running> starts = new ArrayList<>();
    List<Ended> ends = new ArrayList<>();
    int size = 0;
    for (Iterator<Released> results = ended.values().iterator();
        results.hasNext() && size < REPORT_CHARACTERS;
        results.remove()) {
      Released released = results.next();
      Entry.Result result = released.result();
      Outcome outcome = result.outcome();
      ends.add(
          new Ended(
              result.id(),
              outcome,
              result.workdir(),
              millisSince(result.endedAt()),
              age(result.checkpointAt()),
              released.bytes() == 0));
      size +=
          ENTRY_CHARACTERS
              + outcome.message().length()
              + length(outcome.stderrTail())
              + length(result.workdir());
    }
    for (Iterator<LiveAttempt> attempts = running.values().iterator();
        attempts.hasNext() && size < REPORT_CHARACTERS;
        attempts.remove()) {
      LiveAttempt attempt = attempts.next();
      starts.add(
          new Running(
              attempt.id(),
              requireNonNull(attempt.workdir),
              age(attempt.checkpointAt),
              attempt.usage,
              attempt.progress.steerable()));
      size += ENTRY_CHARACTERS + length(attempt.workdir);
    }
    boolean any = size > 0 || faultChanged;
    faultChanged = false;
    return any
        ? Optional.of(new Report(starts, ends, fault, loop.millisSinceBoot()))
        : Optional.empty();
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
  }

  private @Nullable Long age(@Nullable Long moment) {
    return moment == null ? null : millisSince(moment);
  }

  private long millisSince(long moment) {
    return Math.max(0, loop.millis() - moment);
  }
}
