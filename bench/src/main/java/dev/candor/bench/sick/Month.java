package dev.candor.bench.sick;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.scenario.SimulatedNodes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Plays the work and the sicknesses through the scheduler, and knows the true cause of every
 * failure.
 */
final class Month {
  static final int CORES = 8;

  /** What really ends an attempt. */
  enum Cause {
    NONE,
    JOB,
    NODE,
    OUTAGE
  }

  private record End(long at, Attempt attempt, Termination termination, Cause cause) {}

  private final Scheduler scheduler;
  private final Random dice;
  private final Map<String, List<Sickness>> sicknesses;
  private final Map<Long, Work> live = new HashMap<>();
  private final Map<AttemptId, End> running = new HashMap<>();
  private final NavigableSet<End> ends =
      new TreeSet<>(Comparator.comparingLong(End::at).thenComparing(end -> end.attempt().id()));
  private final Map<String, JobFile> files = new HashMap<>();
  private final Score score = new Score();
  private long now;

  private Month(boolean blame, Random dice, List<Sickness> episodes) {
    this.scheduler = new Scheduler(LiveState.empty(Config.parse("blame_nodes: " + blame)), 0, 0);
    this.dice = dice;
    this.sicknesses =
        episodes.stream().collect(Collectors.groupingBy(each -> Objects.toString(each.node(), "")));
  }

  /** The same seed gives the same jobs and sicknesses. */
  static Score play(long seed, int nodes, Duration length, boolean blame) {
    Random dice = new Random(seed);
    List<Sickness> episodes = Sickness.episodes(dice, nodes, length.toMillis());
    Deque<Work> arrivals = new ArrayDeque<>(Work.arrivals(dice, nodes * CORES, length.toMillis()));
    Month month = new Month(blame, dice, episodes);
    for (int node = 0; node < nodes; node++) {
      month.scheduler.nodeConnected(
          SimulatedNodes.of("n" + node, Resources.parse("cpu=" + CORES), new TreeMap<>(), false),
          0);
    }
    month.run(
        arrivals,
        episodes.stream()
            .filter(each -> each.node() != null)
            .sorted(Comparator.comparingLong(Sickness::until))
            .collect(Collectors.toCollection(ArrayDeque::new)),
        length.toMillis());
    return month.score;
  }

  /** Whoever repairs a node also resumes it. */
  private void run(Deque<Work> arrivals, Deque<Sickness> repairs, long until) {
    while (now < until) {
      while (!ends.isEmpty() && ends.first().at() <= now) {
        End end = ends.removeFirst();
        scheduler.attemptEnded(end.attempt().id(), Outcome.of(end.termination(), ""), now, now);
      }
      while (!arrivals.isEmpty() && arrivals.getFirst().at() <= now) {
        Work work = arrivals.removeFirst();
        live.put(
            scheduler
                .submit(
                    files.computeIfAbsent(work.file(), JobFile::parse).jobs(),
                    new Submitter(work.user(), false, null),
                    Map.of(),
                    now)
                .getFirst()
                .id(),
            work);
      }
      while (!repairs.isEmpty() && repairs.getFirst().until() <= now) {
        scheduler.resume(requireNonNull(repairs.removeFirst().node()), "ops", now);
      }
      scheduler.pass(now).forEach(this::observe);
      long next =
          LongStream.of(
                  scheduler.nextPass().orElse(until),
                  ends.isEmpty() ? until : ends.first().at(),
                  arrivals.isEmpty() ? until : arrivals.getFirst().at(),
                  repairs.isEmpty() ? until : repairs.getFirst().until())
              .min()
              .orElseThrow();
      // A server also takes what comes within a moment in one batch.
      now = Math.max(now + 1_000, next);
    }
  }

  private void observe(Event event) {
    if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      plan(fate(requireNonNull(live.get(job.id())), attempt));
    } else if (event instanceof Event.StopOrdered order
        && ends.remove(running.get(order.attempt().id()))) {
      plan(new End(now, order.attempt(), order.stop().termination(), Cause.NONE));
    } else if (event instanceof Event.AttemptEnded ended) {
      score.ended(ended, requireNonNull(running.remove(ended.attempt().id())).cause());
    } else if (event instanceof Event.Judged judged) {
      score.judged(judged);
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      score.jobEnded(status, requireNonNull(live.remove(status.job().id())));
    } else if (event instanceof Event.NodeChanged(Node node) && node.suspension() != null) {
      score.suspended(sicknessOf(node.spec().name(), now).isPresent());
    }
  }

  private void plan(End end) {
    running.put(end.attempt().id(), end);
    ends.add(end);
  }

  private Optional<Sickness> sicknessOf(String node, long at) {
    return sicknesses.getOrDefault(node, List.of()).stream()
        .filter(each -> each.holdsAt(at))
        .findFirst();
  }

  private End fate(Work work, Attempt attempt) {
    Optional<Sickness> sickness =
        sicknessOf("", now)
            .or(() -> sicknessOf(attempt.node(), now))
            .filter(each -> dice.nextInt(100) < each.percent());
    if (sickness.isPresent()) {
      return new End(
          now + dice.nextLong(1_000, 30_000),
          attempt,
          Termination.FAILED,
          sickness.get().node() == null ? Cause.OUTAGE : Cause.NODE);
    }
    OptionalLong failure = work.failsAfter(attempt, dice);
    return failure.isPresent()
        ? new End(now + failure.getAsLong(), attempt, Termination.FAILED, Cause.JOB)
        : new End(
            now + work.lengthOf(attempt.id().task()), attempt, Termination.SUCCEEDED, Cause.NONE);
  }
}
