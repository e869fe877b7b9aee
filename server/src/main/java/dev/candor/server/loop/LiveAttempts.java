package dev.candor.server.loop;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.usage.UseRecorder;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What nodes have said of the attempts that they run. Their use is kept here, and a report of it
 * seldom costs a commit.
 */
final class LiveAttempts {
  /** More than a million cores give in thirty years. */
  private static final double MOST_SECONDS = 1e15;

  private static final class Known {
    final Attempt attempt;
    final OnDisconnect onDisconnect;
    boolean workdirStored;
    boolean steerable = true;
    boolean startedHere = true;
    Usage usage = Usage.UNMEASURED;
    @Nullable UseRecorder recorder;

    Known(Attempt attempt, OnDisconnect onDisconnect) {
      this.attempt = attempt;
      this.onDisconnect = onDisconnect;
    }

    void unchangedUntil(long moment) {
      if (recorder != null) {
        recorder.unchangedUntil(moment - attempt.startedAt(), usage);
      }
    }
  }

  private final Map<AttemptId, Known> attempts = new HashMap<>();

  /** For each node, how many of its attempts may run only under a lease. */
  private final Map<String, Integer> leased = new HashMap<>();

  private final Scheduler scheduler;
  private final Consumer<Write> writes;

  LiveAttempts(LiveState state, Scheduler scheduler, Consumer<Write> writes) {
    this.scheduler = scheduler;
    this.writes = writes;
    Map<Long, Job> jobs =
        state.jobs().stream()
            .map(LiveState.LiveJob::job)
            .collect(Collectors.toMap(Job::id, job -> job));
    for (LiveState.LiveAttempt live : state.attempts()) {
      add(requireNonNull(jobs.get(live.attempt().id().job())), live.attempt());
    }
    attempts.values().forEach(known -> known.startedHere = false);
  }

  void add(Job job, Attempt attempt) {
    attempts.put(attempt.id(), new Known(attempt, job.spec().options().onDisconnect()));
    if (job.spec().options().onDisconnect() != OnDisconnect.KEEP) {
      leased.merge(attempt.node(), 1, Integer::sum);
    }
  }

  void free(Event.AttemptEnded ended, long now) {
    AttemptId id = ended.attempt().id();
    Known known = attempts.remove(id);
    if (known != null) {
      sample(known, ended.outcome().usage(), ended.at());
      if (known.recorder != null && known.recorder.isWorthKeeping()) {
        save(id, known.recorder);
      }
      if (known.onDisconnect != OnDisconnect.KEEP) {
        leased.computeIfPresent(known.attempt.node(), (_, count) -> count == 1 ? null : count - 1);
      }
    }
    writes.accept(new Write.Freed(id, now));
  }

  /** The node had reported every change up to {@code quietUntil}. */
  void running(String node, AgentMessage.Running running, long quietUntil, long now) {
    Known known = on(node, running.id());
    if (known != null) {
      known.unchangedUntil(quietUntil);
      sample(known, plausible(running.usage()), now);
      if (known.recorder != null
          && known.recorder.takeTurnToSave(now - known.attempt.startedAt())) {
        save(running.id(), known.recorder);
      }
      known.steerable = running.steerable();
      Double idle = known.usage.gpuIdleSeconds();
      if (!known.attempt.devices().isEmpty()) {
        scheduler.gpusIdle(running.id(), idle == null ? 0 : Math.round(idle * 1_000), now);
      }
      note(known, running.workdir(), running.checkpointAgeMillis(), now);
    }
  }

  void ended(String node, AgentMessage.Ended ended, long quietUntil, long now) {
    Known known = on(node, ended.id());
    if (known != null) {
      known.unchangedUntil(Math.min(quietUntil, now - ended.ageMillis()));
      note(known, ended.workdir(), ended.checkpointAgeMillis(), now);
      if (ended.silent()) {
        writes.accept(new Write.Silent(ended.id()));
      }
      scheduler.attemptEnded(
          ended.id(),
          ended.outcome().withUsage(plausible(ended.outcome().usage())),
          moment(known.attempt, ended.ageMillis(), now),
          now);
    }
  }

  private static void sample(Known known, Usage usage, long at) {
    if (usage.cpuSeconds() != null || usage.memoryBytes() != null || usage.gpuSeconds() != null) {
      long age = Math.max(0, at - known.attempt.startedAt());
      if (known.recorder == null) {
        known.recorder = new UseRecorder(age, known.startedHere);
      }
      known.recorder.add(age, known.usage, usage);
    }
    known.usage = usage;
  }

  private void save(AttemptId id, UseRecorder recorder) {
    writes.accept(new Write.UseSampled(id, recorder.firstAge(), recorder.samples()));
  }

  /** This server's part of a running attempt's samples, as the store has the other parts. */
  Map<Long, List<UseSample>> samples(AttemptId id, long now) {
    Known known = attempts.get(id);
    return known == null || known.recorder == null
        ? Map.of()
        : Map.of(
            known.recorder.firstAge(),
            known.recorder.samplesUpTo(now - known.attempt.startedAt(), known.usage));
  }

  /** A node's word counts only for its own attempts. */
  private @Nullable Known on(String node, AttemptId id) {
    Known known = attempts.get(id);
    return known != null && known.attempt.node().equals(node) ? known : null;
  }

  private void note(Known known, @Nullable String workdir, @Nullable Long checkpointAge, long now) {
    if (workdir != null && !known.workdirStored) {
      known.workdirStored = true;
      writes.accept(new Write.WorkdirReported(known.attempt.id(), workdir));
    }
    if (checkpointAge != null) {
      scheduler.checkpointed(known.attempt.id(), moment(known.attempt, checkpointAge, now));
    }
  }

  /** A reported age as a time, which must lie within the attempt's life. */
  private static long moment(Attempt attempt, long age, long now) {
    return Math.max(attempt.startedAt(), now - Math.max(0, age));
  }

  /** One infinite time in the store would fail every commit that adds up the totals. */
  private static Usage plausible(Usage usage) {
    return new Usage(
        plausible(usage.cpuSeconds()),
        usage.peakMemoryBytes(),
        usage.memoryBytes(),
        plausible(usage.throttledSeconds()),
        plausible(usage.pausedSeconds()),
        plausible(usage.gpuSeconds()),
        usage.peakGpuMemoryBytes(),
        plausible(usage.gpuIdleSeconds()));
  }

  private static @Nullable Double plausible(@Nullable Double seconds) {
    return seconds != null && seconds >= 0 && seconds <= MOST_SECONDS ? seconds : null;
  }

  /** A pause does not count against a time limit. */
  Map<Integer, Long> overdue(Inspector inspector, long job, long now) {
    Map<Integer, Long> reached = new HashMap<>();
    for (Attempt attempt :
        inspector.attemptOf(job, null).isEmpty()
            ? List.<Attempt>of()
            : inspector.running(job, null)) {
      Duration limit = inspector.groupOf(attempt.id()).map(GroupSpec::timeLimit).orElse(null);
      Known known = attempts.get(attempt.id());
      if (limit != null && known != null) {
        double paused = Objects.requireNonNullElse(known.usage.pausedSeconds(), 0.0);
        long at = attempt.startedAt() + limit.toMillis() + Math.round(1_000 * paused);
        if (at <= now) {
          reached.put(attempt.id().task(), at);
        }
      }
    }
    return reached;
  }

  Map<AttemptId, Usage> usage() {
    return usage(attempts.keySet());
  }

  Map<AttemptId, Usage> usage(Collection<AttemptId> ids) {
    return ids.stream()
        .flatMap(id -> Stream.ofNullable(attempts.get(id)))
        .collect(Collectors.toMap(known -> known.attempt.id(), known -> known.usage));
  }

  /**
   * Those that will pause or kill a task if they are cut off, trusting that it is not yet replaced.
   */
  Set<String> nodesThatStopTasks() {
    return Set.copyOf(leased.keySet());
  }

  /** As far as its node has said. */
  boolean isSteerable(AttemptId id) {
    Known known = attempts.get(id);
    return known == null || known.steerable;
  }

  boolean any() {
    return !attempts.isEmpty();
  }

  boolean stopsTasks(String node) {
    return leased.containsKey(node);
  }
}
