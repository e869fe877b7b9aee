package dev.candor.scheduler.order;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.queues.Member;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The turns of one leaf: each user's in their own order, and the users by their first. */
final class LeafLine {
  private static final class UserLine {
    final NavigableSet<Turn> turns =
        new TreeSet<>(Comparator.comparing(Turn::job, ActiveJob.IN_LINE));
    @Nullable Rank rank;
  }

  private final Cluster cluster;
  private final Map<Member, UserLine> users = new HashMap<>();
  private final NavigableMap<Rank, UserLine> ranked = new TreeMap<>();

  /** Whether these are overdue depends on what the others hold. */
  private final Set<UserLine> waitingLong = new LinkedHashSet<>();

  LeafLine(Cluster cluster) {
    this.cluster = cluster;
  }

  @Nullable Turn first() {
    return ranked.isEmpty() ? null : ranked.firstEntry().getValue().turns.first();
  }

  void replace(Member member, @Nullable Turn old, @Nullable Turn next) {
    UserLine user = users.computeIfAbsent(member, _ -> new UserLine());
    if (old != null) {
      user.turns.remove(old);
    }
    if (next != null) {
      user.turns.add(next);
    }
    rank(user);
  }

  void sharesChanged(Member member) {
    List.copyOf(waitingLong).forEach(this::rank);
    replace(member, null, null);
  }

  private void rank(UserLine user) {
    if (user.rank != null) {
      ranked.remove(user.rank);
      user.rank = null;
    }
    waitingLong.remove(user);
    if (!user.turns.isEmpty()) {
      ActiveJob job = user.turns.first().job();
      user.rank = Rank.of(job, cluster);
      ranked.put(user.rank, user);
      if (Rank.hasWaitedLong(job, cluster.now())) {
        waitingLong.add(user);
      }
    }
  }
}
