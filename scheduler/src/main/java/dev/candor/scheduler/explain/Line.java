package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.WhyView;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.order.Rank;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The ready jobs that are before one in its leaf.
 *
 * @param ahead counted by why they are
 * @param rivals the first few of them that could take a node that the job could use
 */
record Line(Map<WhyView.Precedence, Integer> ahead, List<ActiveJob> rivals) {
  static Line before(Cluster cluster, ActiveJob job, int mostRivals) {
    Rank own = Rank.of(job, cluster);
    BitSet wanted = usable(requireNonNull(job.shape()));
    Count count = new Count(own, mostRivals);
    List<Shape> inLeaf =
        cluster.shapes().lines().entrySet().stream()
            .filter(line -> line.getKey().leaf().equals(job.leaf()))
            .flatMap(line -> line.getValue().values().stream())
            .toList();
    for (Shape shape : inLeaf) {
      if (shape.obstacle().reason() != WaitReason.NO_MATCHING_NODE) {
        Function<ActiveJob, Rank> ranking = Rank.among(shape.member(), cluster);
        boolean competes = wanted.intersects(usable(shape));
        shape.lanes().forEach(lane -> count.add(lane, ranking, competes));
      }
    }
    return new Line(count.ahead, List.copyOf(count.rivals.values()));
  }

  private static final class Count {
    final Map<WhyView.Precedence, Integer> ahead = new EnumMap<>(WhyView.Precedence.class);
    final NavigableMap<Rank, ActiveJob> rivals = new TreeMap<>();
    private final Rank own;
    private final int mostRivals;

    Count(Rank own, int mostRivals) {
      this.own = own;
      this.mostRivals = mostRivals;
    }

    void add(NavigableSet<ActiveJob> lane, Function<ActiveJob, Rank> ranking, boolean competes) {
      WhyView.Precedence ofFirst = precedence(ranking.apply(lane.first()));
      // A lane is in order, so if its ends are ahead for one cause, all of it is.
      boolean whole = ofFirst != null && ofFirst == precedence(ranking.apply(lane.last()));
      if (whole) {
        ahead.merge(ofFirst, lane.size(), Integer::sum);
      }
      for (ActiveJob other : lane) {
        Rank rank = ranking.apply(other);
        WhyView.Precedence cause = precedence(rank);
        boolean rival = cause != null && competes && offer(rank, other);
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

    /** Null unless that rank is ahead. */
    private WhyView.@Nullable Precedence precedence(Rank other) {
      if (other.compareTo(own) >= 0) {
        return null;
      }
      if (other.priority() != own.priority()) {
        return WhyView.Precedence.PRIORITY;
      }
      if (other.overdue() != own.overdue()) {
        return WhyView.Precedence.OVERDUE;
      }
      return other.standing() != own.standing()
          ? WhyView.Precedence.STANDING
          : WhyView.Precedence.AGE;
    }
  }

  /** From 1. */
  int position() {
    return 1 + ahead.values().stream().mapToInt(Integer::intValue).sum();
  }

  private static BitSet usable(Shape shape) {
    BitSet usable = new BitSet();
    shape.key().asks().forEach(ask -> usable.or(ask.usable()));
    return usable;
  }
}
