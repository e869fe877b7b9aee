package dev.candor.faults;

import static dev.candor.faults.Violation.Promise.ACKNOWLEDGED_IS_KEPT;
import static dev.candor.faults.Violation.Promise.MEMORY_EQUALS_TABLES;
import static dev.candor.faults.Violation.Promise.NOT_OVERBOOKED;
import static dev.candor.faults.Violation.Promise.NO_SECOND_COPY;
import static dev.candor.faults.Violation.Promise.ONE_TRUE_END;
import static dev.candor.faults.Violation.Promise.ONLY_THE_LEADER_WRITES;
import static dev.candor.faults.Violation.Promise.ORDERS_ARE_ON_RECORD;
import static dev.candor.faults.Violation.Promise.STARTED_ONCE;
import static dev.candor.faults.Violation.Promise.SUBMITTED_ONCE;
import static dev.candor.faults.Violation.Promise.TRUE_DURATIONS;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.time.ClockSteps;
import dev.candor.store.StoredAttempt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Holds the tables, read afresh after each commit, against what clients were told and what tasks
 * really did. Each check runs in the very step that could break it.
 */
final class Audit {
  /** One task of one job. */
  private record TaskKey(long job, int task) {
    static TaskKey of(AttemptId id) {
      return new TaskKey(id.job(), id.task());
    }
  }

  /** A takeover may lose the time since the last commit, which no storm makes longer than this. */
  private static final long MOST_LOST_MILLIS = 120_000;

  private final World world;
  private final VirtualDatabase database;
  private LiveState tables;
  private Memory stored;
  private long lastEpoch;
  private long lastLead;

  private final Map<Long, String> acknowledged = new TreeMap<>();
  private final Map<String, Long> jobsByName = new HashMap<>();
  private final Map<Long, JobStatus> endedJobs = new HashMap<>();
  private final Map<AttemptId, String> placed = new HashMap<>();
  private final Map<AttemptId, Termination> recordedEnds = new TreeMap<>();
  private final Map<TaskKey, Integer> attemptsByTask = new HashMap<>();
  private final Set<TaskKey> succeeded = new HashSet<>();

  private final Set<AttemptId> started = new HashSet<>();
  private final Set<AttemptId> running = new TreeSet<>();
  private final Map<AttemptId, Termination> exits = new HashMap<>();
  private final Set<AttemptId> forgettable = new HashSet<>();

  Audit(World world, VirtualDatabase database) {
    this.world = world;
    this.database = database;
    reload();
  }

  /**
   * These events are durable, whether or not their server knows.
   *
   * @param memory that server's, after the last of them
   */
  void committed(long epoch, List<Event> events, Memory memory) {
    Violation.unless(
        epoch == database.epoch(), ONLY_THE_LEADER_WRITES, "a deposed server has committed");
    Set<String> lostNodes = new HashSet<>();
    for (Event event : events) {
      switch (event) {
        case Event.JobAccepted(Job job) -> accepted(job);
        case Event.NodeChanged(Node node) -> {
          world.note("tables", "%s: %s", node.spec().name(), node.message());
          if (!node.connected()) {
            lostNodes.add(node.spec().name());
          }
        }
        case Event.AttemptStarted(Job _, Attempt attempt) -> placed(attempt);
        case Event.AttemptEnded end -> ended(end, lostNodes.contains(end.attempt().node()));
        default -> {}
      }
    }
    reload();
    acknowledged.forEach(this::checkKept);
    stored.nodes().values().forEach(this::checkRoom);
    Violation.unless(
        stored.equals(memory), MEMORY_EQUALS_TABLES, "\nmemory: %s\ntables: %s", memory, stored);
  }

  /** The cluster's time was so far ahead of the true one at this server's latest stored turn. */
  void timeStored(long epoch, long lead) {
    long gained = lead - lastLead;
    // No clock measures an outage during which all of them were set.
    boolean unknowable = lastEpoch == 0 || (epoch != lastEpoch && database.host.wasMoved());
    Violation.unless(
        unknowable
            || (epoch == lastEpoch
                ? gained == 0
                : gained <= 2 * ClockSteps.TOLERANCE_MILLIS && gained > -MOST_LOST_MILLIS),
        TRUE_DURATIONS,
        "the cluster's time has gained %d ms",
        gained);
    lastEpoch = epoch;
    lastLead = lead;
  }

  private void reload() {
    tables = database.peek().state();
    stored = Memory.of(tables);
  }

  private void accepted(Job job) {
    world.note("tables", "%s is job %d", job.spec().name(), job.id());
    Long earlier = jobsByName.put(job.spec().name(), job.id());
    Violation.unless(earlier == null, SUBMITTED_ONCE, "job %d repeats job %s", job.id(), earlier);
  }

  private void placed(Attempt attempt) {
    AttemptId id = attempt.id();
    world.note("tables", "%s is placed on %s", id, attempt.node());
    placed.put(id, attempt.node());
    int number = attemptsByTask.merge(TaskKey.of(id), 1, Integer::sum);
    Violation.unless(id.number() == number, STARTED_ONCE, "%s should be number %d", id, number);
    Violation.unless(!succeeded.contains(TaskKey.of(id)), STARTED_ONCE, "%s follows a success", id);
  }

  private void ended(Event.AttemptEnded end, boolean nodeWasLost) {
    AttemptId id = end.attempt().id();
    Termination said = end.outcome().termination();
    world.note("tables", "%s has ended as %s", id, said.code());
    Violation.unless(recordedEnds.put(id, said) == null, ONE_TRUE_END, "%s ends again", id);
    boolean givenUp = said == Termination.NODE_LOST && (nodeWasLost || forgettable.contains(id));
    boolean neverRan =
        !started.contains(id) && said != Termination.SUCCEEDED && said != Termination.FAILED;
    Violation.unless(
        givenUp || neverRan || said == exits.get(id),
        ONE_TRUE_END,
        "%s is recorded as %s, but its node saw %s",
        id,
        said,
        exits.get(id));
    if (said == Termination.SUCCEEDED && !end.job().spec().options().gang()) {
      succeeded.add(TaskKey.of(id));
    }
    Violation.unless(
        end.job().spec().options().onDisconnect() == OnDisconnect.KEEP || !running.contains(id),
        NO_SECOND_COPY,
        "%s may now be replaced, but it still runs",
        id);
  }

  private void checkKept(long id, String name) {
    Job job = find(id);
    Violation.unless(
        job != null && job.spec().name().equals(name),
        ACKNOWLEDGED_IS_KEPT,
        "%s was acknowledged as job %d, which the tables do not have",
        name,
        id);
  }

  private Job find(long id) {
    if (stored.jobs().containsKey(id)) {
      return stored.jobs().get(id).job();
    }
    JobStatus ended =
        endedJobs.computeIfAbsent(id, _ -> database.reader().endedJobs(List.of(id)).get(id));
    return ended == null ? null : ended.job();
  }

  private void checkRoom(Node node) {
    long taken =
        tables.attempts().stream()
            .filter(live -> live.attempt().node().equals(node.spec().name()))
            .mapToLong(live -> live.attempt().resources().get(Resources.CPU))
            .sum();
    Violation.unless(
        taken <= node.spec().resources().get(Resources.CPU),
        NOT_OVERBOOKED,
        "%d thousandths of a core are booked on %s",
        taken,
        node.spec());
  }

  void acknowledged(long id, String name) {
    acknowledged.put(id, name);
    checkKept(id, name);
  }

  void cancelAcknowledged(long id) {
    Violation.unless(
        tables.jobs().stream()
            .noneMatch(live -> live.job().id() == id && live.progress().cancellation() == null),
        ACKNOWLEDGED_IS_KEPT,
        "the cancel of job %d was acknowledged, and the tables do not have it",
        id);
  }

  void started(AttemptId id, String node, boolean stopsWhenCutOff) {
    Violation.unless(started.add(id), STARTED_ONCE, "%s starts again", id);
    Violation.unless(
        node.equals(placed.get(id)), ORDERS_ARE_ON_RECORD, "%s was not placed on %s", id, node);
    Termination end = recordedEnds.get(id);
    Violation.unless(
        end == null || (end == Termination.NODE_LOST && !stopsWhenCutOff),
        NO_SECOND_COPY,
        "%s starts after it has ended as %s",
        id,
        end);
    running.add(id);
  }

  void paused(AttemptId id) {
    running.remove(id);
  }

  void resumed(AttemptId id) {
    Violation.unless(
        !recordedEnds.containsKey(id), NO_SECOND_COPY, "%s is thawed after it was given up", id);
    running.add(id);
  }

  void toldToStop(AttemptId id) {
    LiveState.LiveAttempt live = stored.attempts().get(id);
    Violation.unless(
        live == null || live.stop() != null,
        ORDERS_ARE_ON_RECORD,
        "%s is stopped, though the tables say that it should run",
        id);
  }

  void exited(AttemptId id, Termination termination) {
    running.remove(id);
    exits.put(id, termination);
  }

  /** A power cut may have taken its result. */
  void mayBeForgotten(AttemptId id) {
    forgettable.add(id);
  }

  List<Long> liveJobs() {
    return List.copyOf(stored.jobs().keySet());
  }

  /** History must say just what was committed. */
  void checkHistory() {
    Map<AttemptId, Termination> history = new TreeMap<>();
    for (long job : jobsByName.values()) {
      for (StoredAttempt row : database.reader().attempts(job, null, 0, Integer.MAX_VALUE / 2)) {
        history.put(row.attempt().id(), row.outcome() == null ? null : row.outcome().termination());
      }
    }
    Violation.unless(
        history.equals(recordedEnds) && history.keySet().equals(placed.keySet()),
        ONE_TRUE_END,
        "history has %s, but %s ended",
        history,
        recordedEnds);
  }
}
