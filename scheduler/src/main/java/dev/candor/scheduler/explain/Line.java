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
import java.util.TreeMap;
import java.util.function.Function;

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
    Map<WhyView.Precedence, Integer> ahead = new EnumMap<>(WhyView.Precedence.class);
    NavigableMap<Rank, ActiveJob> rivals = new TreeMap<>();
    for (Shape shape : cluster.shapes().all()) {
      if (shape.member().leaf().equals(job.leaf())
          && shape.obstacle().reason() != WaitReason.NO_MATCHING_NODE) {
        Function<ActiveJob, Rank> ranking = Rank.among(shape.member(), cluster);
        boolean competes = wanted.intersects(usable(shape));
        shape
            .lanes()
            .forEach(
                lane -> {
                  for (ActiveJob other : lane) {
                    Rank rank = ranking.apply(other);
                    if (rank.compareTo(own) >= 0) {
                      break;
                    }
                    ahead.merge(precedence(rank, own), 1, Integer::sum);
                    if (competes
                        && (rivals.size() < mostRivals || rank.compareTo(rivals.lastKey()) < 0)) {
                      rivals.put(rank, other);
                    }
                    if (rivals.size() > mostRivals) {
                      rivals.pollLastEntry();
                    }
                  }
                });
      }
    }
    return new Line(ahead, List.copyOf(rivals.values()));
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

  private static WhyView.Precedence precedence(Rank first, Rank second) {
    if (first.priority() != second.priority()) {
      return WhyView.Precedence.PRIORITY;
    }
    if (first.overdue() != second.overdue()) {
      return WhyView.Precedence.OVERDUE;
    }
    return first.standing() != second.standing()
        ? WhyView.Precedence.STANDING
        : WhyView.Precedence.AGE;
  }
}
