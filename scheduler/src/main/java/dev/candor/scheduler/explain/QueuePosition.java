package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.WhyView;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.order.Rank;
import dev.candor.scheduler.order.Ranks;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The ready jobs that are before one in its leaf.
 *
 * <p>Each user's jobs keep their own order, and the users go by their first. So a job stands no
 * better than the worst of its user's that are before it.
 *
 * @param ahead counted by why they are
 * @param rivals the first few of them that could take a node that the job could use
 */
record QueuePosition(Map<WhyView.Precedence, Integer> ahead, List<ActiveJob> rivals) {
  /** Some of one user's jobs, in that user's order. */
  private record Lane(NavigableSet<ActiveJob> jobs, boolean competes) {
    /** Then its ranks rise from end to end, and the ends speak for all that lies between. */
    boolean hasOnePriority() {
      return jobs.first().priority() == jobs.last().priority();
    }
  }

  static QueuePosition before(Cluster cluster, ActiveJob job, int mostRivals) {
    Predicate<Shape> competes = competitorsOf(requireNonNull(cluster.shapes().of(job)));
    Count count = new Count(mostRivals);
    Ranks ranks = new Ranks(cluster);
    Function<ActiveJob, Rank> ours = ranking(ranks.among(job.queueUser()), cluster);
    Rank own = ours.apply(job);
    Rank worst = own;
    for (Lane lane :
        lanes(requireNonNull(cluster.shapes().lines().get(job.queueUser())), competes)) {
      count.add(lane, ours, other -> amongOwn(other, ours.apply(other), job, own));
      NavigableSet<ActiveJob> earlier = lane.jobs().headSet(job, false);
      for (ActiveJob other :
          lane.hasOnePriority() && !earlier.isEmpty() ? List.of(earlier.last()) : earlier) {
        Rank rank = ours.apply(other);
        worst = rank.compareTo(worst) > 0 ? rank : worst;
      }
    }
    Rank bar = worst;
    cluster
        .shapes()
        .lines()
        .forEach(
            (queueUser, shapes) -> {
              if (queueUser.leaf().equals(job.leaf()) && !queueUser.equals(job.queueUser())) {
                count.addUpTo(
                    bar, lanes(shapes, competes), ranking(ranks.among(queueUser), cluster));
              }
            });
    return new QueuePosition(count.ahead, List.copyOf(count.rivals.values()));
  }

  private static List<Lane> lanes(Map<ActiveJob, Shape> shapes, Predicate<Shape> competitors) {
    List<Lane> lanes = new ArrayList<>();
    for (Shape shape : shapes.values()) {
      if (shape.obstacle().reason() != WaitReason.NO_MATCHING_NODE) {
        boolean competes = competitors.test(shape);
        shape.lanes().forEach(jobs -> lanes.add(new Lane(jobs, competes)));
      }
    }
    return lanes;
  }

  /** Null unless the other job of the same user is ahead. */
  private static WhyView.@Nullable Precedence amongOwn(
      ActiveJob other, Rank rank, ActiveJob job, Rank own) {
    if (ActiveJob.IN_LINE.compare(other, job) >= 0) {
      return null;
    }
    if (other.priority() != job.priority()) {
      return WhyView.Precedence.PRIORITY;
    }
    return rank.tier() == Rank.Tier.OVERDUE && own.tier() != Rank.Tier.OVERDUE
        ? WhyView.Precedence.OVERDUE
        : WhyView.Precedence.AGE;
  }

  private static Function<ActiveJob, Rank> ranking(Function<Turn, Rank> ranks, Cluster cluster) {
    return job -> ranks.apply(new Turn(requireNonNull(cluster.shapes().of(job)), job));
  }

  private static final class Count {
    final Map<WhyView.Precedence, Integer> ahead = new EnumMap<>(WhyView.Precedence.class);
    final NavigableMap<Rank, ActiveJob> rivals = new TreeMap<>();
    private final int mostRivals;

    Count(int mostRivals) {
      this.mostRivals = mostRivals;
    }

    /** Counts another user's jobs, as far as the first that ranks behind the bar. */
    void addUpTo(Rank bar, List<Lane> lanes, Function<ActiveJob, Rank> ranking) {
      Predicate<ActiveJob> behind = other -> ranking.apply(other).compareTo(bar) > 0;
      ActiveJob end =
          lanes.stream()
              .filter(lane -> !lane.hasOnePriority() || behind.test(lane.jobs().last()))
              .map(lane -> lane.jobs().stream().filter(behind).findFirst())
              .flatMap(Optional::stream)
              .min(ActiveJob.IN_LINE)
              .orElse(null);
      for (Lane lane : lanes) {
        add(
            lane,
            ranking,
            other ->
                end != null && ActiveJob.IN_LINE.compare(other, end) >= 0
                    ? null
                    : ranking.apply(other).precedence(bar));
      }
    }

    void add(
        Lane lane,
        Function<ActiveJob, Rank> ranking,
        Function<ActiveJob, WhyView.@Nullable Precedence> causes) {
      WhyView.Precedence ofFirst = causes.apply(lane.jobs().first());
      boolean whole =
          ofFirst != null
              && ofFirst == causes.apply(lane.jobs().last())
              && (ofFirst == WhyView.Precedence.PRIORITY || lane.hasOnePriority());
      if (whole) {
        ahead.merge(ofFirst, lane.jobs().size(), Integer::sum);
      }
      for (ActiveJob other : lane.jobs()) {
        WhyView.Precedence cause = causes.apply(other);
        boolean rival = cause != null && lane.competes() && offer(ranking.apply(other), other);
        if (cause == null || (whole && !rival)) {
          return;
        }
        if (!whole) {
          ahead.merge(cause, 1, Integer::sum);
        }
      }
    }

    private boolean offer(Rank rank, ActiveJob job) {
      if (rivals.size() == mostRivals && rank.compareTo(rivals.lastKey()) > 0) {
        return false;
      }
      rivals.put(rank, job);
      if (rivals.size() > mostRivals) {
        rivals.pollLastEntry();
      }
      return true;
    }
  }

  /** From 1. */
  int position() {
    return 1 + ahead.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The shapes that could use a node that this one could. */
  private static Predicate<Shape> competitorsOf(Shape own) {
    BitSet wanted = new BitSet();
    own.key().asks().forEach(ask -> wanted.or(ask.usable()));
    return other ->
        other.key().asks().stream()
            .flatMap(ask -> ask.needs().stream())
            .anyMatch(need -> wanted.intersects(need.demand().usable()));
  }
}
