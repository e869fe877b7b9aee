package dev.candor.server.loop;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.server.backlog.Inheritances;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One welcomed connection of an agent, and what it has yet to be told. */
final class Session {
  /** About how many characters of launches go into one message. */
  private static final long MESSAGE_SIZE = 1 << 20;

  private static final long LAUNCH_OVERHEAD = 300;

  /** The launches of one message, and what they inherit. */
  private record Parcel(List<Launch> launches, Map<String, Inheritance> inheritances) {
    Parcel() {
      this(new ArrayList<>(), new HashMap<>());
    }
  }

  private final String cluster;
  private final long epoch;
  private final AgentHello greeting;
  private final AgentLink link;
  private final Set<AttemptId> changed = new LinkedHashSet<>();
  private final Set<AttemptId> confirmed = new LinkedHashSet<>();

  private final Set<AttemptId> retimed = new LinkedHashSet<>();

  /** What the hello listed, until it is answered. */
  private @Nullable Set<AttemptId> listed;

  private long sequence;
  private long heard;
  private long reportedAt;

  Session(String cluster, long epoch, AgentHello greeting, AgentLink link) {
    this.cluster = cluster;
    this.epoch = epoch;
    this.greeting = greeting;
    this.link = link;
    this.listed = new LinkedHashSet<>(greeting.attempts());
  }

  AgentHello greeting() {
    return greeting;
  }

  AgentLink link() {
    return link;
  }

  /** The report with this stamp has counted as a sign of life. */
  void heard(long stamp) {
    heard = stamp;
  }

  /** The attempt was started, or told to stop. */
  void changed(AttemptId id) {
    changed.add(id);
  }

  /** Its time limit may have changed. */
  void retimed(AttemptId id) {
    retimed.add(id);
  }

  /** Its result is in this turn's commit, or is of no use. */
  void confirm(AttemptId id) {
    confirmed.add(id);
  }

  /** At least one message of orders, each of which tells how an attempt stands after the pass. */
  List<ServerMessage> takeMessages(
      Inspector inspector, Inheritances inheritances, long heartbeat, long timeout) {
    List<ServerMessage> messages = new ArrayList<>();
    List<StopOrder> stops = new ArrayList<>();
    Set<AttemptId> known = Objects.requireNonNullElse(listed, Set.of());
    if (listed != null) {
      retimed.addAll(listed);
      listed = null;
      messages.add(new ServerMessage.Welcome(cluster, epoch, greeting.way().alone()));
      inspector
          .attemptsOn(greeting.node().name())
          .forEach(live -> changed.add(live.attempt().id()));
      known.stream()
          .filter(id -> !changed.contains(id) && !confirmed.contains(id))
          .map(
              id ->
                  new StopOrder(
                      id, Termination.NODE_LOST, "the server had already declared it lost"))
          .forEach(stops::add);
    }
    List<Launch> launches = new ArrayList<>();
    for (AttemptId id : changed) {
      Stop stop = inspector.attempt(id).map(LiveState.LiveAttempt::stop).orElse(null);
      if (stop != null) {
        stops.add(new StopOrder(id, stop.termination(), stop.message()));
      } else if (!known.contains(id) && greeting.isOutdated()) {
        stops.add(
            new StopOrder(
                id,
                Termination.NODE_LOST,
                "it never started, since the node's agent is older than the server"));
      } else if (!known.contains(id)) {
        inspector.launch(id).ifPresent(launches::add);
      }
    }
    List<Parcel> parts = split(launches, inheritances);
    messages.add(
        orders(
            heartbeat,
            timeout,
            parts.getFirst(),
            stops,
            List.copyOf(confirmed),
            takeTimeLimits(inspector)));
    parts
        .subList(1, parts.size())
        .forEach(
            part ->
                messages.add(orders(heartbeat, timeout, part, List.of(), List.of(), List.of())));
    changed.clear();
    confirmed.clear();
    return messages;
  }

  private List<ServerMessage.TimeLimit> takeTimeLimits(Inspector inspector) {
    List<ServerMessage.TimeLimit> limits = new ArrayList<>();
    retimed.forEach(
        id ->
            inspector
                .groupOf(id)
                .map(GroupSpec::timeLimit)
                .ifPresent(limit -> limits.add(new ServerMessage.TimeLimit(id, limit.toMillis()))));
    retimed.clear();
    return limits;
  }

  private ServerMessage orders(
      long heartbeat,
      long timeout,
      Parcel parcel,
      List<StopOrder> stops,
      List<AttemptId> committed,
      List<ServerMessage.TimeLimit> limits) {
    sequence++;
    return new ServerMessage.Orders(
        cluster,
        epoch,
        sequence,
        heartbeat,
        timeout,
        heard,
        parcel.launches(),
        stops,
        committed,
        parcel.inheritances(),
        limits);
  }

  private static List<Parcel> split(List<Launch> launches, Inheritances inheritances) {
    List<Parcel> parts = new ArrayList<>(List.of(new Parcel()));
    long size = 0;
    for (Launch launch : launches) {
      if (size >= MESSAGE_SIZE) {
        parts.add(new Parcel());
        size = 0;
      }
      Parcel parcel = parts.getLast();
      parcel.launches().add(launch);
      size += LAUNCH_OVERHEAD + size(launch.command()) + size(launch.env());
      String id = launch.submitter().inheritance();
      if (id != null && !parcel.inheritances().containsKey(id)) {
        parcel.inheritances().put(id, inheritances.get(id));
        size += size(inheritances.get(id).env());
      }
    }
    return parts;
  }

  private static long size(Map<String, String> env) {
    return size(env.keySet()) + size(env.values());
  }

  private static long size(Collection<String> words) {
    return words.stream().mapToLong(String::length).sum();
  }

  /** Notes a report, and returns when the one before it came on this connection, or 0. */
  long reported(long now) {
    long before = reportedAt;
    reportedAt = now;
    return before;
  }
}
